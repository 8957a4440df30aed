package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// shownProblems is how many unreadable lines are named.
const shownProblems = 5

// Summary is what an import read and made.
type Summary struct {
	Exchanges, Cases, Merged, Unsampled int
	// Known counts the conversations that the suite had already.
	Known int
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
