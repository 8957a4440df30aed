package recall

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Miss is a tool that a case needs, and that a search did not give.
type Miss struct {
	CaseName
	Tool string `json:"tool"`
	// Rank counts from 1. It is nil where the retriever did not return the tool at all.
	Rank  *int   `json:"rank"`
	By    string `json:"by"`
	Query string `json:"query"`
	// Before names the tools that the search gave in its place, best first.
	Before []string `json:"before"`
	// Lacks holds the query's words that the definition does not have.
	Lacks []string `json:"lacks"`
	// File and Line say where the definition is written, if in a file.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
}

func (s *searcher) miss(c *subject, f find) Miss {
	m := Miss{CaseName: c.name, Tool: f.name, By: s.by, Query: f.query, Lacks: []string{}}
	m.Before = tool.Names(f.ranked[:min(s.top, len(f.ranked))])
	if f.rank != never {
		m.Rank = new(f.rank)
	}
	d := tool.Find(c.catalog.searched, f.name)
	if d == nil {
		return m
	}
	m.Lacks = s.analyzer.Lacking(f.query, retrieval.Text(d))
	if origin := tool.OriginOf(d); origin.Source != nil {
		m.File = origin.File
		m.Line = int(origin.Source.Position.Line)
	}
	return m
}

// byTool groups misses by their definition, with the one that is missed most first.
func byTool(misses []Miss) [][]Miss {
	type definition struct{ name, file string }
	places := map[definition]int{}
	var groups [][]Miss
	for _, m := range misses {
		key := definition{m.Tool, m.File}
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], m)
	}
	slices.SortStableFunc(groups, func(a, b []Miss) int { return len(b) - len(a) })
	return groups
}
