package suites

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// The modes of a [Retrieval].
const (
	// Prefetch searches with each message of the user.
	Prefetch = "prefetch"
	// Search gives the model the tool [SearchTool], and then what it finds.
	Search = "search"
	// Provider defers the tools to the provider's own search.
	Provider = "provider"
)

// SearchTool is the name by which a model searches in the mode [Search]. No other tool may have it there.
const SearchTool = "search_tools"

const (
	maxTop = 100_000
	// providerTop stands in where top is left out: a provider's search decides for itself, and Anthropic's gives five.
	providerTop = 5
)

var (
	modes         = []string{Prefetch, Search, Provider}
	retrieverName = lazy.Regexp(`^[\pL\pN_][\pL\pN_.-]*$`)
)

// Retrieval hides the tools behind a search.
type Retrieval struct {
	// Top is how many tools a search gives.
	Top int
	// By names the retriever, and Mode is Prefetch, Search or Provider. Neither is empty.
	By, Mode string
	// Always names the tools that are offered without a search.
	Always []string
}

// readRetrieval reads all but the names in always, which depend on the tools.
func readRetrieval(v *jsonx.Value, report document.Reporter) *Retrieval {
	if v == nil || !report.Mapping(v, "retrieve", "top", "by", "mode", "always") {
		return nil
	}
	top := report.Number(v.Get("top"), "top", 1, maxTop)
	r := &Retrieval{
		Top:  cmp.Or(int(top), providerTop),
		By:   cmp.Or(report.Text(v.Get("by"), "by"), "bm25"),
		Mode: cmp.Or(report.Text(v.Get("mode"), "mode"), Prefetch),
	}
	if v.Get("top") == nil && r.Mode != Provider {
		report(v.Position, "retrieve needs top: how many tools a search gives")
	}
	if top != float64(int(top)) {
		report(v.Get("top").Position, "top must be a whole number")
	}
	if !slices.Contains(modes, r.Mode) {
		report(v.Get("mode").Position, "the mode is prefetch, search or provider, not %q%s",
			r.Mode, phrase.Suggest(r.Mode, modes))
	}
	if !retrieverName().MatchString(r.By) {
		report(v.Get("by").Position, "by is bm25, embeddings, hybrid or a name; "+
			"an address or a command gets its name from --retriever NAME=URL|COMMAND")
	}
	return r
}

// readRetrieve reads a suite's own key, once its cases are known.
func (p *parser) readRetrieve(v *jsonx.Value) {
	r := readRetrieval(v, p.report)
	if r == nil {
		return
	}
	box := newToolbox(distinct(p.suite.AllTools()))
	box.incomplete = p.toolbox.incomplete
	for _, name := range document.OneOrMany(v.Get("always")) {
		if t := p.findAnywhere(box, name); t != nil {
			r.Always = appendNew(r.Always, t.Name)
		}
	}
	p.suite.Retrieve = r
	p.suite.checkSearchTool(p.report, v.Position)
}

func (s *Suite) checkSearchTool(report document.Reporter, at jsonx.Position) {
	if s.Retrieve == nil || s.Retrieve.Mode != Search {
		return
	}
	if tool.Find(slices.Concat(s.AllTools(), s.Distractors()), SearchTool) != nil {
		report(at, "in the mode search the model searches with %s, so the tool of that name in the suite %s "+
			"needs another", SearchTool, s.Name)
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
