package anthropic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	searchByWords   = "tool_search_tool_bm25"
	searchByPattern = "tool_search_tool_regex"
	searchResult    = "tool_search_tool_result"

	maxDeferred = 10_000
	maxPattern  = 200
)

func isSearch(block gjson.Result) bool {
	return block.Get("type").Str == "server_tool_use" && strings.HasPrefix(block.Get("name").Str, "tool_search")
}

// readSearches pairs each search with its result. After a pause, a result may come without its search.
func readSearches(r *wire.Reply, blocks []block) *wire.Failure {
	places := map[string]int{}
	for _, b := range blocks {
		switch {
		case isSearch(b.Result):
			places[b.Get("id").Str] = len(r.Searches)
			query := cmp.Or(b.Get("input.query").Str, b.Get("input.pattern").Str)
			r.Searches = append(r.Searches, wire.Search{Query: query})
		case b.kind() == searchResult:
			if failure := outageIn(b.Get("content")); failure != nil {
				return failure
			}
			place, asked := places[b.Get("tool_use_id").Str]
			if !asked {
				place = len(r.Searches)
				r.Searches = append(r.Searches, wire.Search{})
			}
			r.Searches[place].Found = append(r.Searches[place].Found, loadedBy(b.Result)...)
		}
	}
	return nil
}

// outageIn returns nil for a search that the model got wrong: that finds nothing, and the model goes on from there.
func outageIn(content gjson.Result) *wire.Failure {
	code := content.Get("error_code").Str
	if content.Get("type").Str != searchResult+"_error" || code == "invalid_tool_input" {
		return nil
	}
	failure := &wire.Failure{Class: wire.ServerError, Message: "the provider's search for tools failed: " + code}
	if code == "too_many_requests" {
		failure.Class = wire.RateLimited
	}
	return failure
}

// loadedBy returns the deferred tools that a block shows to the model.
func loadedBy(block gjson.Result) (names []string) {
	switch block.Get("type").Str {
	case searchResult:
		for _, reference := range block.Get("content.tool_references").Array() {
			names = append(names, reference.Get("tool_name").Str)
		}
	case "tool_reference": // the result of a search that the client ran
		names = append(names, block.Get("tool_name").Str)
	case "tool_addition":
		if block.Get("tool.type").Str == "tool_reference" {
			names = append(names, block.Get("tool.name").Str)
		}
	}
	return names
}

// searchNamed returns the name that a search tool of this type must have, or "" for any other type.
func searchNamed(kind string) string {
	for _, name := range []string{searchByWords, searchByPattern} {
		if strings.HasPrefix(kind, name) {
			return name
		}
	}
	return ""
}

// refuseSearch checks the number of deferred tools, and the references to tools by name.
func refuseSearch(in *wire.Incoming, deferred int, names map[string]bool) *wire.Refusal {
	unknown := slices.IndexFunc(in.Search.Loaded, func(name string) bool { return !names[name] })
	switch {
	case deferred > 0 && deferred == len(in.Tools):
		return invalid("tools", "At least one tool must have defer_loading=false.")
	case deferred > maxDeferred:
		return invalid("tools", "at most %d tools may be deferred", maxDeferred)
	case unknown >= 0:
		return invalid("messages", "Tool reference '%s' not found in available tools", in.Search.Loaded[unknown])
	}
	return nil
}

// searchBlocks writes one of an answer's searches, and its result.
func searchBlocks(out *wire.Outgoing, index int) (asked useBlock, result string) {
	search := out.Searches[index]
	id := fmt.Sprintf("srvtoolu_%s%d", out.ID, index)
	input := jsonx.Pair("query", jsonx.NewString(search.Query))
	if out.To.Search.Tool == searchByPattern {
		input = jsonx.Pair("pattern", jsonx.NewString(patternOf(search.Query)))
	}
	references := jsonx.NewArray()
	for _, name := range search.Found {
		references.Items = append(references.Items, typed("tool_reference").Add("tool_name", jsonx.NewString(name)))
	}
	content := typed("tool_search_tool_search_result").Add("tool_references", references)
	asked = use("server_tool_use", id, cmp.Or(out.To.Search.Tool, searchByWords), "", input.String())
	return asked, typed(searchResult).Add("tool_use_id", jsonx.NewString(id)).Add("content", content).String()
}

// patternOf matches any of a query's first words.
func patternOf(query string) string {
	pattern := []rune("(?i)" + strings.Join(words.Split(query), "|"))
	return strings.TrimSuffix(string(pattern[:min(len(pattern), maxPattern)]), "|")
}
