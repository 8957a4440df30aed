package tool

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var responsesKeys = []string{"defer_loading", "output_schema", "allowed_callers", "async"}

// Each caution speaks for every tool of its kind, so that it need be given only once.
const (
	cautionNamespace = "a tool in a namespace, such as this one, is sent on its own, " +
		"with the namespace's description before its own"
	cautionExamples = `"input_examples", here and in any other tool, is sent only with --api anthropic`
	cautionDeferred = `"defer_loading", here and in any other tool, is sent only with --api responses or anthropic; ` +
		`the other APIs get the tool at once`
)

// carry keeps what a function's file says beyond its name, description, parameters and strict.
func carry(d *Definition, v, wrapper *jsonx.Value) {
	detailsOf(d).extra = members(v, responsesKeys)
	detailsOf(d).anthropic = anthropicMembersOf(v, wrapper)
	if wrapper != nil {
		detailsOf(d).within = detailsOf(d).extra
		detailsOf(d).beside = members(wrapper.Without(v.Keys()...), responsesKeys)
		detailsOf(d).extra = slices.Concat(detailsOf(d).within, detailsOf(d).beside)
	}
	if wrapper == nil && v.Get("type").Str() == "function" && v.Get("strict") == nil {
		detailsOf(d).openStrict = true // the Responses API then tries strict mode, as it does for the application
	}
	if wrapper == nil && v.Get("defer_loading").True() {
		detailsOf(d).cautions = append(detailsOf(d).cautions, cautionDeferred)
	}
	if v.Get("input_examples").Given() || wrapper.Get("input_examples").Given() {
		detailsOf(d).cautions = append(detailsOf(d).cautions, cautionExamples)
	}
	if len(detailsOf(d).extra) == 0 {
		detailsOf(d).extra = nil
	}
}

// members returns those of these keys that are given, each after a comma.
func members(v *jsonx.Value, keys []string) (out []byte) {
	for _, member := range v.Members {
		if slices.Contains(keys, member.Key) && member.Value.Given() {
			out = member.Value.Append(append(out, `,"`+member.Key+`":`...))
		}
	}
	return out
}
