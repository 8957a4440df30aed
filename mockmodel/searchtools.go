package mockmodel

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// searchFunction is a search that the client runs. What it finds is among the tools of the next request.
const searchFunction = "search_tools"

func isSearchFunction(t *offered) bool {
	return t.Name == searchFunction && slices.Equal(tool.SchemaOf(t.Definition).Node.Names(), []string{"query"})
}

// playsSearchFunction is false where the request or the script treats the function as any other.
func (s *server) playsSearchFunction(in *wire.Incoming, tools []*offered) bool {
	return slices.ContainsFunc(tools, isSearchFunction) && in.ToolChoice != searchFunction && !s.scripts(searchFunction)
}

func (s *server) scripts(name string) bool { return s.Script != nil && s.Script.mentions(name) }

// clientsSearch names the tool with which an MCP client has the model look for deferred tools, or is "".
func clientsSearch(in *wire.Incoming, tools []*offered) string {
	const claudeCode = "ToolSearch"
	if find(tools, claudeCode) != nil {
		return claudeCode
	}
	return in.Search.ByClient
}

// withoutSearches returns the conversation as it would be had the tools been there at once, and whether the last
// user message has had its search.
func withoutSearches(messages []wire.Message, search string) (rest []wire.Message, searched bool) {
	var searchIDs []string
	for _, m := range messages {
		switch m.Role {
		case "user":
			if len(searchIDs) > 0 && search != searchFunction {
				continue // a client's own note on what it has loaded
			}
			searched = false
		case "assistant":
			searchIDs = nil
			var calls []wire.Call
			for _, call := range m.Calls {
				if call.Name == search {
					searchIDs = append(searchIDs, call.ID)
					searched = true
				} else {
					calls = append(calls, call)
				}
			}
			if len(searchIDs) > 0 && len(calls) == 0 {
				continue
			}
			m.Calls = calls
		case "tool":
			if slices.Contains(searchIDs, m.CallID) {
				continue
			}
		}
		rest = append(rest, m)
	}
	return rest, searched
}

// needsSearch reports whether the tools at hand cannot serve the user's request.
func (s *server) needsSearch(in *wire.Incoming, t turn, tools []*offered) bool {
	switch {
	case in.ToolChoice == "none" || namesTool(in.ToolChoice):
		return false
	case s.Script != nil:
		r := s.Script.ruleFor(t, tools)
		return r == nil || slices.ContainsFunc(r.calls, func(c wire.Call) bool { return find(tools, c.Name) == nil })
	case len(tools) == 0:
		return true
	}
	prompt := phrase.Clip(t.prompt, maxPrompt)
	ranking := newRanking(tools, prompt)
	asksForCall := func(stage string) bool { return len(ranking.calls(stage, "")) > 0 }
	return !slices.ContainsFunc(sequence().Split(prompt, maxClauses), asksForCall)
}

func searchCall(search string, t turn) wire.Call {
	return wire.Call{Name: search, Arguments: jsonx.Pair("query", jsonx.NewString(queryOf(t))).String()}
}
