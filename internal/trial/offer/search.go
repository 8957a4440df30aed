package offer

import (
	"context"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// SearchTool is all that the model gets at first in search mode. Recordings depend on its every byte.
var SearchTool = &tool.Definition{
	Name: "search_tools",
	Description: "Search for tools by what they do. Use it when none of your tools fits the request. " +
		"The tools that it finds become available to call.",
	Parameters: []byte(`{"type":"object","properties":{"query":{"type":"string",` +
		`"description":"What the tool should do, in a few words."}},"required":["query"]}`),
}

// Search offers of a catalog only what has been found, and what is always offered. What is found stays, since the
// conversation goes on to refer to it. It belongs to one trial.
type Search struct {
	how       suites.Retrieval
	catalog   List
	retriever retrieval.Retriever
	shown     List
	// sent is, in provider mode, every request's tools.
	sent     List
	searches []Found
}

// Found is one search.
type Found struct {
	Query string
	// Given names the tools that it gave.
	Given []string
	// ranking goes on past those, as far as the retriever knows.
	ranking List
}

// Rank returns a tool's place in the search, from 1, or 0 if it is not known to have one.
func (f Found) Rank(name string) int {
	return 1 + slices.IndexFunc(f.ranking, func(d *tool.Definition) bool { return d.Name == name })
}

// NewSearch puts a catalog behind a retriever or, in provider mode, behind the API's own search.
func NewSearch(catalog List, how suites.Retrieval, retriever retrieval.Retriever, api *wire.API) *Search {
	s := &Search{how: how, retriever: retriever}
	switch how.Mode {
	case suites.Search:
		s.shown = List{SearchTool}
	case suites.Provider:
		s.shown = List{api.SearchTool}
	}
	for _, d := range catalog {
		if slices.Contains(how.Always, d.Name) {
			s.shown = append(s.shown, d)
		} else {
			s.catalog = append(s.catalog, d)
		}
	}
	if how.Mode == suites.Provider {
		s.sent = slices.Clone(s.shown)
		for _, d := range s.catalog {
			s.sent = append(s.sent, tool.Deferred(d))
		}
	}
	return s
}

// Tools implements [Offer].
func (s *Search) Tools() []*tool.Definition {
	if s.how.Mode == suites.Provider {
		return s.sent
	}
	return s.Shown()
}

// Shown implements [Offer].
func (s *Search) Shown() []*tool.Definition { return slices.Clip(s.shown) }

// SeeMessage searches, in prefetch mode.
func (s *Search) SeeMessage(ctx context.Context, text string) error {
	if s.how.Mode != suites.Prefetch {
		return nil
	}
	_, err := s.search(ctx, text)
	return err
}

// SeeReply takes in what the provider's own search found.
func (s *Search) SeeReply(reply *wire.Reply) {
	if s.how.Mode != suites.Provider {
		return
	}
	for _, search := range reply.Searches {
		var given List
		for _, name := range search.Found {
			if d := tool.Find(s.catalog, name); d != nil {
				given = append(given, d)
			}
		}
		s.add(search.Query, given, given)
	}
}

// Owns implements [Offer].
func (s *Search) Owns(call wire.Call) bool {
	return s.how.Mode == suites.Search && call.Name == SearchTool.Name
}

// Answer searches in the model's own words.
func (s *Search) Answer(ctx context.Context, call wire.Call) (string, error) {
	arguments, _ := jsonx.Parse([]byte(call.Arguments))
	query := arguments.Get("query").Str()
	if strings.TrimSpace(query) == "" {
		s.add(call.Arguments, nil, nil)
		return `{"error":"query must be a text that says what the tool should do"}`, nil
	}
	found, err := s.search(ctx, query)
	names := jsonx.NewArray()
	for _, name := range found.Given {
		names.Items = append(names.Items, jsonx.NewString(name))
	}
	return jsonx.Pair("tools", names).String(), err
}

// Searches implements [Offer].
func (s *Search) Searches() ([]Found, bool) { return s.searches, true }

func (s *Search) search(ctx context.Context, query string) (Found, error) {
	if len(s.catalog) == 0 {
		return s.add(query, nil, nil), nil
	}
	ranking, err := s.retriever.Rank(ctx, query, s.catalog, s.how.Top)
	if err != nil {
		return Found{}, err
	}
	return s.add(query, ranking[:min(s.how.Top, len(ranking))], ranking), nil
}

func (s *Search) add(query string, given, ranking List) Found {
	for _, d := range given {
		if !slices.Contains(s.shown, d) {
			s.shown = append(s.shown, d)
		}
	}
	found := Found{Query: query, Given: tool.Names(given), ranking: ranking}
	s.searches = append(s.searches, found)
	return found
}
