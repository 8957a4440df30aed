package mockmodel

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// refusal is an error in OpenAI's shape.
type refusal struct {
	status                     int
	kind, code, param, message string
}

func invalid(code, param, format string, args ...any) *refusal {
	return &refusal{status: http.StatusBadRequest, code: code, param: param, message: fmt.Sprintf(format, args...)}
}

func (r *refusal) write(w http.ResponseWriter) {
	w.WriteHeader(r.status)
	_, _ = w.Write(wire.ErrorBody(cmp.Or(r.kind, "invalid_request_error"), r.code, r.param, r.message))
}

// admit returns the request's functions, or what OpenAI would say against the request.
func (s *server) admit(in *wire.Incoming) ([]*offered, *refusal) {
	list := "messages"
	if in.API == wire.Responses {
		list = "input"
	}
	switch {
	case in.Model == "":
		return nil, invalid("missing_required_parameter", "model", "You must provide a model parameter.")
	case len(in.Messages) == 0:
		return nil, invalid("missing_required_parameter", list, "Missing required parameter: '%s'.", list)
	case in.API == wire.Chat && s.MaxTools > 0 && len(in.Tools) > s.MaxTools:
		return nil, invalid("array_above_max_length", "tools", "Invalid 'tools': array too long. Expected an array with maximum length %d, but got an array with length %d instead.", s.MaxTools, len(in.Tools))
	case in.API == wire.Chat && len(in.Tools) == 0 && in.Parallel != nil:
		return nil, invalid("", "parallel_tool_calls", "Invalid value for 'parallel_tool_calls': it is only allowed when 'tools' are specified.")
	case len(in.Tools) == 0 && wire.Forces(in.ToolChoice):
		return nil, invalid("", "tool_choice", "Invalid value for 'tool_choice': it is only allowed when 'tools' are specified.")
	}
	tools := make([]*offered, 0, len(in.Tools))
	for i, raw := range in.Tools {
		t := s.read(raw)
		if refused := t.refusal(in.API, i); refused != nil {
			return nil, refused
		}
		if tool.IsFunction(t.Definition) && (in.Allowed == nil || slices.Contains(in.Allowed, t.Name)) {
			tools = append(tools, t)
		}
	}
	if name := in.ToolChoice; wire.Forces(name) && name != "required" && !slices.ContainsFunc(tools, func(t *offered) bool { return t.Name == name }) {
		return nil, invalid("", "tool_choice", "Invalid value for 'tool_choice': no function named '%s' was specified in the 'tools' parameter.", name)
	}
	if in.Format.Get("strict").Bool() {
		if breach := certain(rules.OpenAI(formatOf(in))); breach != nil {
			return nil, invalid("invalid_json_schema", "response_format", "Invalid schema for response_format '%s': %s.", in.Format.Get("name").Str, breach.Message)
		}
	}
	return tools, unpaired(in.Messages, list)
}

func formatOf(in *wire.Incoming) *tool.Definition {
	return &tool.Definition{Name: in.Format.Get("name").Str, Parameters: []byte(cmp.Or(in.Format.Get("schema").Raw, "{}")), Strict: in.Format.Get("strict").Bool()}
}

func certain(breaches []rules.Breach) *rules.Breach {
	if i := slices.IndexFunc(breaches, func(b rules.Breach) bool { return !b.Doubtful }); i >= 0 {
		return &breaches[i]
	}
	return nil
}

func (s *server) breach(d *tool.Definition) *rules.Breach {
	breaches := rules.OpenAI(d)
	if s.AnySchema && !d.Strict {
		breaches = slices.DeleteFunc(breaches, func(b rules.Breach) bool { return b.Path != "/name" })
	}
	return certain(breaches)
}

// read parses and checks a tool, which later requests will offer again.
func (s *server) read(raw string) *offered {
	if t, known := s.tools.get(raw); known {
		return t
	}
	raw = strings.Clone(raw)
	t := &offered{nested: gjson.Get(raw, "function").IsObject(), typed: gjson.Get(raw, "type").Str != ""}
	var problems document.Problems
	if v, err := jsonx.ParseLoose([]byte(raw)); err == nil {
		if found := tool.Extract(v, "", problems.In("")); len(found) == 1 && len(problems) == 0 {
			t.Definition = found[0]
			t.breach = s.breach(found[0])
			t.weights = weigh(found[0])
		}
	}
	s.tools.put(raw, t, len(raw))
	return t
}

func (t *offered) refusal(api wire.API, index int) *refusal {
	if t.Definition != nil && t.typed && t.breach == nil && (t.nested == (api == wire.Chat) || !tool.IsFunction(t.Definition)) {
		return nil
	}
	place := fmt.Sprintf("tools[%d]", index)
	missing := func(member string) *refusal {
		return invalid("missing_required_parameter", place+member, "Missing required parameter: '%s'.", place+member)
	}
	if !t.typed {
		return missing(".type")
	}
	if api == wire.Chat {
		if place += ".function"; !t.nested {
			return missing("")
		}
	}
	switch {
	case t.Definition == nil || api == wire.Responses && t.nested:
		return missing(".name")
	case t.breach.Path == "/name":
		return invalid("invalid_value", place+".name", "Invalid '%s.name': %s.", place, t.breach.Message)
	}
	return invalid("invalid_function_parameters", place+".parameters", "Invalid schema for function '%s': at %s, %s.", t.Name, t.breach.Path, t.breach.Message)
}

// unpaired refuses a result that answers no call of the turn before it, and a call that has no result.
func unpaired(messages []wire.Message, list string) *refusal {
	var waiting []string
	for _, m := range append(slices.Clip(messages), wire.Message{}) {
		if m.Role == "tool" {
			i := slices.Index(waiting, m.CallID)
			if i < 0 {
				return invalid("", list, "No tool call found for the result with id '%s': a result must follow the message that made its call.", m.CallID)
			}
			waiting = slices.Delete(waiting, i, i+1)
			continue
		}
		if len(waiting) > 0 {
			return invalid("", list, "No result found for the tool call with id '%s': every call must be answered before the next message.", waiting[0])
		}
		for _, call := range m.Calls {
			if slices.Contains(waiting, call.ID) {
				return invalid("", list, "Duplicate tool call id '%s'.", call.ID)
			}
			waiting = append(waiting, call.ID)
		}
	}
	return nil
}
