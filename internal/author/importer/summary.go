package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// shownProblems is how many unreadable lines are named.
const shownProblems = 5

// Summary is what an import read and made.
type Summary struct {
	Exchanges, Cases, Merged, Unsampled int
	// Known counts the conversations that the suite had already.
	Known int
	// OwnSystems counts the cases with another system prompt than the suite's.
	OwnSystems int
	// Redactions counts the expressions that only an earlier import gave.
	Redactions int
	// Masked counts the credentials by their kind, and Personal holds the personal data that is left.
	Masked   map[string]int
	Personal withhold.Personal
	// Failing holds the ids of the cases whose recorded replies fail them.
	Failing []string
	// Skipped counts the exchanges left out, by reason.
	Skipped map[string]int
	// Changed counts the exchanges that a run of the suite will not send as they were, by reason.
	Changed map[string]int
	// Problems holds the first lines and files that could not be read, and MoreProblems counts the rest.
	Problems     []error
	MoreProblems int
}

func (s *Summary) addProblem(problem error) {
	if len(s.Problems) < shownProblems {
		s.Problems = append(s.Problems, problem)
	} else {
		s.MoreProblems++
	}
}

// Lines words the summary.
func (s *Summary) Lines() []string {
	lines := []string{
		fmt.Sprintf("read %s, and made %s", phrase.Count(s.Exchanges, "exchange"), phrase.Count(s.Cases, "case")),
	}
	add := func(before string, n int, noun, after string) {
		if n > 0 {
			lines = append(lines, before+phrase.Count(n, noun)+after)
		}
	}
	add("merged ", s.Merged, "duplicate", "")
	add("the suite already has ", s.Known, "conversation", "")
	add("left ", s.Unsampled, "case", " out of the sample")
	add("", s.OwnSystems, "case", " kept a logged system prompt, and will not follow an edit of the suite's")
	add("applied ", s.Redactions, "expression", " of an earlier import's --redact")
	if len(s.Masked) > 0 {
		lines = append(lines, "masked "+listCounts(s.Masked)+", each with one stand-in throughout its case")
	}
	if len(s.Personal) > 0 {
		lines = append(lines, "personal data is left in the cases: "+listCounts(s.Personal.Counts())+
			"; look before you commit them, and mask it with --redact")
	}
	add("the recorded reply itself fails ", len(s.Failing), "case", ": "+phrase.Some(s.Failing, 5))
	for _, reason := range slices.Sorted(maps.Keys(s.Changed)) {
		add("changed ", s.Changed[reason], "exchange", ": "+reason)
	}
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		add("skipped ", s.Skipped[reason], "exchange", ": "+reason)
	}
	for _, problem := range s.Problems {
		lines = append(lines, "skipped "+problem.Error())
	}
	add("skipped ", s.MoreProblems, "line", " more that could not be read")
	return lines
}

func listCounts(counts map[string]int) string {
	var texts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		texts = append(texts, phrase.Count(counts[kind], kind))
	}
	return strings.Join(texts, ", ")
}
