package mockmodel

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Anthropic's default number of results, and its limit on a query.
const (
	searchResults = 5
	maxQuery      = 500
)

func queryOf(t turn) string { return phrase.Clip(t.prompt, maxQuery-1) }

// isDeferred is false on an API that has no search, where the model gets every tool at once.
func isDeferred(in *wire.Incoming, t *offered) bool {
	return in.API.SearchTool != nil && tool.IsDeferred(t.Definition)
}

// membersOf opens a namespace, which is how OpenAI groups the tools behind its search.
func membersOf(in *wire.Incoming, raw string) (members []string) {
	if !in.API.SearchesByName {
		return []string{raw}
	}
	for _, member := range wire.Members(gjson.Parse(raw)) {
		members = append(members, member.Raw)
	}
	return members
}

// loaded names the tools that searches have found, in this answer or before it.
func loaded(out *wire.Outgoing) []string {
	names := slices.Clone(out.To.Search.Loaded)
	for _, search := range out.Searches {
		names = append(names, search.Found...)
	}
	return names
}

// sight parts the tools that the model can see from those that are still hidden.
func sight(out *wire.Outgoing, tools []*offered) (visible, hidden []*offered) {
	found := loaded(out)
	for _, t := range tools {
		if isDeferred(out.To, t) && !slices.Contains(found, t.Name) {
			hidden = append(hidden, t)
		} else {
			visible = append(visible, t)
		}
	}
	return visible, hidden
}

// hiddenBytes is how much of a request never reaches the model, and so is not counted as tokens.
func hiddenBytes(out *wire.Outgoing, tools []*offered) (size int) {
	_, hidden := sight(out, tools)
	for _, t := range hidden {
		size += t.size
		if out.To.API.SearchesByName {
			size -= len(t.Name) + len(t.Description)
		}
	}
	return size
}

// providerSearches plays the provider's own search, which comes in the same answer as the calls that it leads to.
func (s *server) providerSearches(in *wire.Incoming, t turn, tools []*offered) []wire.Search {
	if in.Search.Tool == "" || in.ToolChoice == "none" {
		return nil
	}
	deferred := slices.DeleteFunc(slices.Clone(tools), func(o *offered) bool { return !isDeferred(in, o) })
	if len(deferred) == 0 || namesTool(in.ToolChoice) && find(deferred, in.ToolChoice) == nil {
		return nil
	}
	search := wire.Search{Query: queryOf(t)}
	for _, name := range s.sought(in, t, tools, deferred) {
		if find(deferred, name) != nil && !slices.Contains(search.Found, name) {
			search.Found = append(search.Found, name)
		}
	}
	isNew := func(name string) bool { return !slices.Contains(in.Search.Loaded, name) }
	if len(t.made) > 0 && !slices.ContainsFunc(search.Found, isNew) {
		return nil
	}
	if in.API.SearchesByName {
		search.Query = strings.Join(search.Found, " ")
	}
	return []wire.Search{search}
}

// sought names the tools that a search is to find.
func (s *server) sought(in *wire.Incoming, t turn, tools, deferred []*offered) []string {
	switch {
	case s.Script != nil:
		return s.Script.ruleFor(t, tools).sought()
	case namesTool(in.ToolChoice):
		return []string{in.ToolChoice}
	}
	prompt := phrase.Clip(t.prompt, maxPrompt)
	return newRanking(deferred, prompt).top(prompt, searchResults)
}

func namesTool(choice string) bool { return wire.Forces(choice) && choice != "required" }
