package diagnose

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// A gain must be shown at gainLevel, one-sided. Harm need only be shown at harmLevel.
const gainLevel, harmLevel = 0.025, 0.05

// The verdicts on a tuning.
const (
	Better        = "better"
	NotBetter     = "not_better"
	NothingToTune = "nothing_to_tune"
)

// Tuned is what came of a tuning.
type Tuned struct {
	Subject
	Writer  string `json:"writer"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// Search is flattered by the choice of the best rewrite. HeldOut is not, and is nil where nothing was judged.
	Search  Change  `json:"search"`
	HeldOut *Change `json:"held_out"`
	// Rewritten names the tools with new descriptions.
	Rewritten []string `json:"rewritten"`

	before, after []*tool.Definition
}

// Change is the passes before and after a rewrite.
type Change struct {
	Before Count `json:"before"`
	After  Count `json:"after"`
	// P is the one-sided p of the paired test for a gain.
	P *float64 `json:"p,omitzero"`
}

// gainP is the gate's test over the whole suite, turned round.
func gainP(pairs []stats.Pair) float64 {
	turned := make([]stats.Pair, len(pairs))
	for i, pair := range pairs {
		turned[i] = stats.Pair{Base: pair.New, New: pair.Base}
	}
	return stats.Gate(turned, gainLevel).Suite
}

// paired tallies by case how often something holds in two attempts on the same jobs.
func paired(before, after attempt, holds func(*runfile.Trial) bool) (cases []*suites.Case, pairs []stats.Pair) {
	places := map[*suites.Case]int{}
	for i, job := range before.jobs {
		c := job.Case.Case
		if _, known := places[c]; !known {
			places[c] = len(pairs)
			cases = append(cases, c)
			pairs = append(pairs, stats.Pair{})
		}
		pair := &pairs[places[c]]
		pair.Base.Add(holds(before.trials[i]))
		pair.New.Add(holds(after.trials[i]))
	}
	return cases, pairs
}

func passed(t *runfile.Trial) bool { return t.Status == runfile.Pass }

func (a attempt) and(other attempt) attempt {
	return attempt{a.rewrites, slices.Concat(a.jobs, other.jobs), slices.Concat(a.trials, other.trials)}
}

func (t *Tuning) judge(x *rounds.Experiment, base, best attempt) (*Tuned, error) {
	result := &Tuned{
		Subject:   Subject{x.Subject.Name, x.Mock()},
		Writer:    x.Writer.Name,
		Verdict:   NotBetter,
		Search:    Change{Before: base.count(), After: best.count()},
		Rewritten: tool.Names(best.rewrites),
		after:     best.rewrites,
	}
	if base.count().Passes == len(base.trials) {
		result.Verdict = NothingToTune
		result.Reason = "every search trial passes as written; another --seed splits the cases differently"
		return result, nil
	}
	if len(best.rewrites) == 0 {
		result.Reason = "no rewrite did better on the search cases"
		return result, nil
	}
	for _, d := range best.rewrites {
		result.before = append(result.before, tool.Find(t.own, d.Name))
	}
	before, err := measure(x, t.HeldOut, nil)
	if err != nil {
		return nil, err
	}
	after, err := measure(x, t.HeldOut, best.rewrites)
	if err != nil {
		return nil, err
	}
	_, pairs := paired(before, after, passed)
	result.HeldOut = &Change{before.count(), after.count(), new(gainP(pairs))}
	result.Reason = harm(base.and(before), best.and(after))
	if result.Reason != "" {
		return result, nil
	}
	result.Reason = "the gain on the held-out cases, if there is one, could be chance"
	if stats.AtMost(*result.HeldOut.P, gainLevel) {
		result.Verdict = Better
		result.Reason = "it gains on cases that the writer never saw, and no harm was detected"
	}
	return result, nil
}

// harm says what a rewrite breaks anywhere in the suite, which a gain elsewhere must not hide.
func harm(before, after attempt) string {
	cases, unstolen := paired(before, after, func(t *runfile.Trial) bool {
		return passed(t) || !slices.ContainsFunc(calledIn(t), func(name string) bool {
			return tool.Find(after.rewrites, name) != nil && !slices.Contains(t.Expected, name)
		})
	})
	bySubject := map[string][]stats.Pair{}
	for i, c := range cases {
		bySubject[subjectOf(c)] = append(bySubject[subjectOf(c)], unstolen[i])
	}
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		if stats.AtMost(stats.Gate(bySubject[subject], harmLevel).Suite, harmLevel) {
			return "a rewritten tool steals calls from the cases that expect " + subject
		}
	}
	if _, pairs := paired(before, after, passed); stats.Gate(pairs, harmLevel).Regression {
		return "it breaks cases that passed"
	}
	return ""
}

// Variant returns the rewritten definitions as a tool file.
func (t *Tuned) Variant() []byte { return tool.List(t.after, tool.Bare) }

// Diff returns the change of the definitions as a unified diff.
func (t *Tuned) Diff() string {
	return udiff.Unified("base", "tuned", string(tool.List(t.before, tool.Bare)), string(t.Variant()))
}

// Write words the outcome.
func (t *Tuned) Write(w io.Writer) error {
	var lines []string
	for i, d := range t.after {
		lines = append(lines, d.Name, "  - "+t.before[i].Description, "  + "+d.Description)
	}
	lines = append(lines, fmt.Sprintf("%s, rewritten by %s", t.Subject, t.Writer),
		fmt.Sprintf("search cases:   %s passed before, %s after", t.Search.Before, t.Search.After))
	if t.HeldOut != nil {
		lines = append(lines, fmt.Sprintf("held-out cases: %s passed before, %s after (p = %.2g)",
			t.HeldOut.Before, t.HeldOut.After, *t.HeldOut.P))
	}
	heading := map[string]string{Better: "BETTER", NotBetter: "REJECTED", NothingToTune: "NOTHING TO TUNE"}[t.Verdict]
	for i, line := range lines {
		lines[i] = phrase.Printable(line)
	}
	_, err := fmt.Fprintf(w, "%s\n%s: %s\n", strings.Join(lines, "\n"), heading, phrase.Printable(t.Reason))
	return err
}
