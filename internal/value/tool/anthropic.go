package tool

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Anthropic takes these beside a function's name, description, schema and strict. Responses has the shared ones too.
var (
	anthropicOwnKeys    = []string{"input_examples", "cache_control", "eager_input_streaming"}
	anthropicSharedKeys = []string{"defer_loading", "allowed_callers"}
)

// anthropicMembers is what a function's file says under those keys.
type anthropicMembers struct {
	// own and shared are ready to append.
	own, shared []byte
	examples    *jsonx.Value
	deferred    bool
}

func anthropicMembersOf(v, wrapper *jsonx.Value) anthropicMembers {
	if wrapper != nil {
		v = &jsonx.Value{Kind: jsonx.Object, Members: slices.Concat(v.Members, wrapper.Without(v.Keys()...).Members)}
	}
	return anthropicMembers{
		own:      members(v, anthropicOwnKeys),
		shared:   members(v, anthropicSharedKeys),
		examples: v.First("input_examples"),
		deferred: v.Get("defer_loading").True(),
	}
}

// Anthropic is the shape of the Messages API.
var Anthropic = &Shape{func(d *Definition) []byte { return functionOrForeign(d, anthropicFunction) }}

// anthropicFunction leaves out a strict that is off, which means the same there and suits servers that lack it.
func anthropicFunction(d *Definition, _ string) []byte {
	parameters := d.Parameters
	// Anthropic wants a schema of the type object even where there are no arguments.
	if parameters == nil || string(parameters) == "{}" {
		parameters = []byte(noParameters)
		if d.Strict {
			parameters = []byte(noStrictParameters)
		}
	}
	head := appendMembers([]byte("{"), d, "input_schema", parameters)
	if d.Strict {
		head = append(head, `,"strict":true`...)
	}
	return slices.Concat(head, detailsOf(d).anthropic.shared, detailsOf(d).anthropic.own, []byte("}"))
}

// IsDeferred reports whether a function asks to be hidden from the model until a search finds it.
func IsDeferred(d *Definition) bool { return detailsOf(d).anthropic.deferred }
