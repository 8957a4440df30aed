package mockmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (s *server) answer(in *wire.Incoming, tools []*offered, l luck) *wire.Outgoing {
	out := &wire.Outgoing{To: in}
	t := turnOf(in.Messages)
	if search := clientsSearch(in, tools); search != "" && !s.scripts(search) {
		messages, searched := withoutSearches(in.Messages, search)
		t = turnOf(messages)
		if !searched && !slices.Contains(in.Unread, "tool_search_output") {
			out.Calls = []wire.Call{searchCall(search, t)}
			return out
		}
		// A client's own tools share many words with any prompt.
		tools = slices.DeleteFunc(slices.Clone(tools), func(o *offered) bool { return !isDeferred(in, o) })
	} else if s.playsSearchFunction(in, tools) {
		messages, searched := withoutSearches(in.Messages, searchFunction)
		t = turnOf(messages)
		tools = slices.DeleteFunc(slices.Clone(tools), isSearchFunction)
		if visible, _ := sight(out, tools); !searched && s.needsSearch(in, t, visible) {
			out.Calls = []wire.Call{searchCall(searchFunction, t)}
			return out
		}
	}
	out.Searches = s.providerSearches(in, t, tools)
	visible, _ := sight(out, tools)
	if s.Script != nil {
		out.Text, out.Calls = s.Script.answer(t, tools)
	} else {
		t.prompt = phrase.Clip(t.prompt, maxPrompt)
		out.Calls = decide(in, t, visible)
	}
	if l.wrong && len(visible) > 0 {
		out.Text = ""
		out.Calls = blunder(out.Calls, t, visible, l.pick)
	}
	switch {
	case len(out.Calls) > 0 || s.Script != nil:
	case in.Format.Exists():
		from := clue{text: t.prompt, context: strings.Join(t.results, "\n")}
		out.Text = fill(tool.SchemaOf(in.FormatTool()).Node, from).String()
	default:
		out.Text = cmp.Or(t.summary(), "None of my tools fits that, so I have not called one.")
	}
	return out
}

// blunder puts a call of another tool in the place of the first call.
func blunder(calls []wire.Call, t turn, tools []*offered, pick uint64) []wire.Call {
	isRight := func(o *offered) bool { return len(calls) > 0 && o.Name == calls[0].Name }
	others := slices.DeleteFunc(slices.Clone(tools), isRight)
	wrong := wire.Call{Name: "no_such_tool", Arguments: "{}"}
	if len(others) > 0 {
		wrong = others[pick%uint64(len(others))].call(clue{text: phrase.Clip(t.prompt, maxPrompt)})
	}
	return append([]wire.Call{wrong}, calls[min(1, len(calls)):]...)
}

// decide returns the calls that the prompt asks for and that have not been made yet.
func decide(in *wire.Incoming, t turn, tools []*offered) []wire.Call {
	forced := wire.Forces(in.ToolChoice)
	if in.ToolChoice == "none" || len(tools) == 0 {
		return nil
	}
	whole := clue{text: t.prompt, context: t.earlier}
	if namesTool(in.ToolChoice) {
		return []wire.Call{find(tools, in.ToolChoice).call(whole)}
	}
	ranking := newRanking(tools, t.prompt)
	context := strings.Join(append(t.results, t.prompt, t.earlier), "\n")
	done := len(t.made)
	for _, stage := range sequence().Split(t.prompt, maxClauses) {
		calls := ranking.calls(stage, context)
		if done >= len(calls) {
			done -= len(calls)
			continue
		}
		calls = calls[done:]
		if in.Parallel != nil && !*in.Parallel {
			return calls[:1]
		}
		return calls
	}
	if forced {
		best, _ := ranking.best(t.prompt)
		return []wire.Call{best.call(whole)}
	}
	return nil
}
