package mockmodel

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// admit returns the request's functions, or what its provider would say against the request.
func (s *server) admit(in *wire.Incoming) ([]*offered, *wire.Refusal) {
	if refusal := in.API.RefuseRequest(in, s.MaxTools); refusal != nil {
		return nil, refusal
	}
	tools := make([]*offered, 0, len(in.Tools))
	for i, raw := range slices.Concat(in.Tools, in.Search.Added) {
		for _, member := range membersOf(in, raw) {
			t, refusal := s.read(in.API, member, i)
			if refusal != nil {
				return nil, refusal
			}
			if tool.IsFunction(t.Definition) && (in.Allowed == nil || slices.Contains(in.Allowed, t.Name)) {
				tools = append(tools, t)
			}
		}
	}
	choice := in.ToolChoice
	reachable := tools
	if in.Search.Tool == "" && namesTool(choice) {
		reachable, _ = sight(&wire.Outgoing{To: in}, tools)
	}
	if namesTool(choice) && find(reachable, choice) == nil {
		return nil, wire.Invalid("", "tool_choice",
			"Invalid value for 'tool_choice': no function named '%s' was specified in the 'tools' parameter.", choice)
	}
	return tools, unpaired(in.Messages, in.API.ListKey)
}

// read parses and checks a tool. It remembers a good one, which later requests will offer again.
func (s *server) read(api *wire.API, raw string, index int) (*offered, *wire.Refusal) {
	if t, known := s.tools[api].get(raw); known {
		return t, nil
	}
	raw = strings.Clone(raw) // or it would hold on to the whole request
	d := definitionIn(raw)
	refusal := api.RefuseTool(wire.OfferedTool{Index: index, Raw: raw, Definition: d, AnySchema: s.AnySchema})
	if refusal != nil {
		return nil, refusal
	}
	t := &offered{Definition: d, weights: weigh(d), size: len(raw)}
	s.tools[api].put(raw, t, len(raw))
	return t, nil
}

// definitionIn returns nil unless the text is exactly one good definition.
func definitionIn(raw string) *tool.Definition {
	v, err := jsonx.ParseLoose([]byte(raw))
	if err != nil {
		return nil
	}
	var problems document.Problems
	found := tool.Extract(v, "", problems.In(""))
	if len(found) != 1 || len(problems) > 0 {
		return nil
	}
	return found[0]
}

// unpaired refuses a result that answers no call of the turn before it, and a call that has no result.
func unpaired(messages []wire.Message, list string) *wire.Refusal {
	var waiting []string
	for _, m := range append(slices.Clip(messages), wire.Message{}) {
		if m.Role == "tool" {
			i := slices.Index(waiting, m.CallID)
			if i < 0 {
				return wire.Invalid("", list, "No tool call found for the result with id '%s': "+
					"a result must follow the message that made its call.", m.CallID)
			}
			waiting = slices.Delete(waiting, i, i+1)
			continue
		}
		if len(waiting) > 0 {
			return wire.Invalid("", list, "No result found for the tool call with id '%s': "+
				"every call must be answered before the next message.", waiting[0])
		}
		for _, call := range m.Calls {
			if slices.Contains(waiting, call.ID) {
				return wire.Invalid("", list, "Duplicate tool call id '%s'.", call.ID)
			}
			waiting = append(waiting, call.ID)
		}
	}
	return nil
}
