package traces

import (
	"cmp"
	"fmt"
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

// supplyTools gives a request the stand-ins, if it offered tools that the trace lacks.
// defining says whether its library recorded any definitions.
func (r *request) supplyTools(standIns []*jsonx.Value, defining bool) error {
	if r.tools != nil || r.failed || r.history.blank || r.reply.blank || r.flaw() != "" || !r.answered() {
		return nil
	}
	hasCalls := len(r.calls()) > 0
	switch {
	case !hasCalls && (defining || r.settings.Get("response_format").Given()):
		return nil
	case standIns == nil && defining:
		r.history.flaw = "the trace lacks their tools' definitions; give them with --tools FILE or --mcp COMMAND"
	case standIns == nil:
		return fmt.Errorf("%s %w", cmp.Or(r.span.library, "the traces' library"), ErrNoDefinitions)
	}
	r.tools = standIns
	for _, call := range r.turn().Calls {
		if r.function(call.Name) == nil {
			r.history.flaw = cmp.Or(r.history.flaw, "they call a tool that --tools and --mcp do not define")
		}
	}
	return nil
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

// settleArguments reports whether all arguments are known. Missing ones are only where the tool takes none.
func (r *request) settleArguments() bool {
	for _, call := range r.calls() {
		function := r.function(call.Name)
		if call.Arguments == "" && (function == nil || len(function.At("/parameters/properties").Fields()) > 0) {
			return false
		}
		call.Arguments = cmp.Or(call.Arguments, "{}")
	}
	return true
}
