package reports

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// suggestion is a command to run next, and what for. The zero value is none.
type suggestion struct{ purpose, command string }

const maxSuggestions = 3

// The flags of a run that another command needs too.
var (
	serverFlags = []string{"--mcp", "--mcp-config", "--mcp-env", "--mcp-name", "--mcp-skip", "--header"}
	modelFlags  = slices.Concat(serverFlags,
		[]string{"--base-url", "--api", "--stream", "--param", "--config", "--timeout"})
	trialFlags = slices.Concat(modelFlags, []string{"--distractors", "--pick", "--draw", "--embedder", "--retriever"})
)

// adviser fits commands to a result.
type adviser struct {
	*Report
	sorted *sorter
	given  flags
	// live is set where a model was asked, and so can be asked again. Otherwise no command may need one.
	live bool
}

// suggestions returns what to run next, the most useful first. A run that no command made has none.
func (r *Report) suggestions(sorted *sorter) []suggestion {
	h := r.summary.Header
	if len(h.Command) < 2 || len(h.Suites) == 0 || len(r.summary.Cells) == 0 {
		return nil
	}
	a := adviser{Report: r, sorted: sorted, given: flagsOf(h)}
	a.live = !a.given.has("--replay", "--answers")
	all := []suggestion{a.record()}
	// Until every trial has its answer, a further experiment would only meet the same trouble.
	if r.Verdict.Status != Incomplete {
		all = append(all, a.accept(), a.explain(), a.search(), a.recall(), a.repeat(), a.moreCases(),
			a.sweep(), a.tune(), a.lint())
	}
	isNone := func(s suggestion) bool { return s.command == "" }
	all = slices.DeleteFunc(all, isNone)
	browse := a.page()
	// A long command line that gains one flag says no more than the note on what was left out.
	if isNone(browse) || len(all) > 0 && len(browse.command) >= screenWidth {
		return firstOf(all, maxSuggestions)
	}
	return append(firstOf(all, maxSuggestions-1), browse)
}

// nextSteps writes the suggestions so that a shell takes them, comments and all.
func (r *Report) nextSteps(sorted *sorter) page.Section {
	var lines []string
	for _, s := range r.suggestions(sorted) {
		if strings.Contains(s.command, withhold.Placeholder) {
			s.purpose += "; fill in what is " + withhold.Placeholder
		}
		lines = append(lines, "# "+phrase.Printable(s.purpose), s.command)
	}
	return page.Section{Title: "Next", Code: strings.Join(lines, "\n")}
}

func (a adviser) command(name string, flagNames []string, words ...[]string) string {
	return commandText([]string{"tooltrial", name}, slices.Concat(words...), a.given.only(flagNames...).words())
}

// failing returns the largest finding of one of these kinds, or of any, in the suites' own definitions.
func (a adviser) failing(kinds ...runfile.FaultKind) *finding {
	for _, list := range a.sorted.lists {
		// A gate that failed has its own cases to look into.
		if list.isAsInBaseline() && a.Verdict.Status == Failed {
			continue
		}
		for _, f := range list.findings {
			wanted := len(kinds) == 0 || slices.Contains(kinds, runfile.FaultKind(f.kind))
			if wanted && list.arm.Variant == runfile.BaseVariant {
				return f
			}
		}
	}
	return nil
}

// sameOffer is the flags with which an experiment offers the tools that a row had.
func (a adviser) sameOffer(row summary.Row) []string {
	words := []string{"--model", row.Cell.Model}
	if a.summary.Header.Sweep && !row.Cell.AllTools {
		words = append(words, "--counts", a.summary.CountName(row.Cell))
	}
	return append(words, a.seedFlag()...)
}
