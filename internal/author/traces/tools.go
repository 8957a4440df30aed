package traces

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// definitions returns tools of any provider as Chat Completions lists them. It returns nil unless they are whole:
// a library may record only their names, or cut them short.
func definitions(listed []*jsonx.Value) []*jsonx.Value {
	var tools []*jsonx.Value
	described := false
	for _, item := range listed {
		for _, declared := range tool.Declarations(item) {
			function, schema := tool.Unwrap(declared)
			schema = decoded(schema)
			if !function.Is(jsonx.Object) || schema.Is(jsonx.String) {
				return nil
			}
			described = described || schema != nil || function.Get("description").Given()
			tools = append(tools, definition(function, schema))
		}
	}
	if !described {
		return nil
	}
	return tools
}

// definition leaves a schema in its provider's dialect, which is converted wherever a request's tools are read.
func definition(function, schema *jsonx.Value) *jsonx.Value {
	if schema == nil && !slices.Contains([]string{"", "function"}, function.Get("type").Str()) ||
		!function.Get("name").Given() {
		return function // one of the provider's own tools
	}
	plain := jsonx.Pair("name", function.Get("name")).
		Add("description", function.First("description")).
		Add("parameters", schema).
		Add("strict", function.First("strict"))
	return jsonx.Pair("type", jsonx.NewString("function")).Add("function", plain)
}

func encodeTools(tools []*tool.Definition) (encoded []*jsonx.Value) {
	for _, d := range tools {
		encoded = append(encoded, jsonx.MustParse(string(apis.Common.EncodeTool(d))))
	}
	return encoded
}

// lacksTools reports whether a request that is otherwise whole offered tools that its span does not define.
func (r *request) lacksTools(libraryRecordsTools bool) bool {
	if r.tools != nil || !r.isWhole() {
		return false
	}
	mayOfferNone := libraryRecordsTools || r.settings.Get("response_format").Given()
	return len(r.calls()) > 0 || !mayOfferNone
}

func (r *request) callsUnknownTool() bool {
	return slices.ContainsFunc(r.turn().Calls, func(call wire.Call) bool { return r.function(call.Name) == nil })
}

func (r *request) function(name string) *jsonx.Value {
	for _, offered := range r.tools {
		if function := offered.Get("function"); function.Get("name").Str() == name {
			return function
		}
	}
	return nil
}

// calls returns those of the history and of the reply.
func (r *request) calls() (calls []*wire.Call) {
	for _, m := range slices.Concat(r.history.messages, r.reply.messages) {
		for i := range m.Calls {
			calls = append(calls, &m.Calls[i])
		}
	}
	return calls
}

// lacksArguments reports whether some call's arguments went unrecorded. A tool that takes none needs no record.
func (r *request) lacksArguments() bool {
	return slices.ContainsFunc(r.calls(), func(call *wire.Call) bool {
		function := r.function(call.Name)
		return call.Arguments == "" && (function == nil || len(function.At("/parameters/properties").Fields()) > 0)
	})
}
