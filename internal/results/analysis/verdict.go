package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// The statuses of a verdict. Incomplete wins over Failed.
const (
	Passed     = "pass"
	Failed     = "fail"
	Incomplete = "incomplete"
	// Measured is the status of a run that no gate has passed or failed.
	Measured = "measured"
)

// Verdict is what a run comes to.
type Verdict struct {
	Status string `json:"status"`
	// Reasons holds a sentence for each thing that decided the status.
	Reasons []string `json:"reasons"`
	// Partial is set where trials or shards are missing.
	Partial bool `json:"partial"`
	// GateFailed is set where a floor or a baseline failed, rather than only the rule that every trial must pass.
	GateFailed bool `json:"gate_failed"`
	// Account says which rule held each planned trial, or why none did.
	Account Account `json:"account"`
}

// Percent writes a rate for people.
func Percent(rate float64) string {
	if rate < 1 {
		rate = min(rate, 0.999) // never rounded up to a perfect score
	}
	return fmt.Sprintf("%.1f%%", 100*rate)
}

// verdict applies every rule. Each command's last line and exit code come from here alone.
func (g *gate) verdict() Verdict {
	books := g.account()
	failures, held := g.outcomes()
	gaps := g.gaps()
	v := Verdict{Account: books.Account, Partial: len(gaps) > 0, GateFailed: len(failures) > 0}
	if books.strictFails > 0 {
		failures = append(failures, books.strictFailure())
	}
	unsettled := slices.Concat(gaps, g.unappliedGates(), g.errorReasons(books))
	unsettled = append(unsettled, g.undecided()...)
	if len(unsettled)+len(failures) == 0 {
		unsettled = g.emptyGates(books)
	}
	score := fmt.Sprintf("%d of %s passed", books.passes, phrase.Count(books.verdicts, "trial"))
	if g.run.unasked() {
		score = fmt.Sprintf("no request differs from %s, so nothing was asked", g.run.revision.Ref)
	}
	caveats := g.caveats(books)

	switch {
	case len(unsettled) > 0:
		v.Status = Incomplete
		v.Reasons = slices.Concat(unsettled, failures, caveats)
	case len(failures) > 0:
		v.Status = Failed
		v.Reasons = slices.Concat(failures, caveats)
	default:
		v.Status = Passed
		nothingJudged := len(books.Held) == 0 && len(held) == 0 && !g.run.unasked()
		if nothingJudged || g.onlyPlaceholders() || books.count(OtherShards) > 0 || books.count(NotChecked) > 0 {
			v.Status = Measured
		}
		// People read one line of a pass, so all that it does not cover stands in that line.
		v.Reasons = append([]string{strings.Join(append([]string{score}, caveats...), "; ")}, held...)
		if len(books.Held) > 1 {
			v.Reasons = append(v.Reasons, "held by "+listShares(books.Held))
		}
	}
	return v
}

// outcomes words the floors and the baseline: what failed, and what held.
func (g *gate) outcomes() (failures, held []string) {
	for _, floor := range g.Floors {
		if !floor.Held {
			failures = append(failures, floor.failure())
		}
	}
	if g.hasFloor() {
		held = append(held, "every floor holds")
	}
	if g.Baseline != nil {
		failed, passed := g.Baseline.Reasons()
		if g.leavesRevisionUnchecked() {
			return failures, slices.Concat(held, failed, passed)
		}
		return append(failures, failed...), append(held, passed...)
	}
	if noted := g.notedBaseline(); noted != nil && noted.Regression {
		failures = append(failures, noted.Reasons...)
	} else if noted != nil {
		held = append(held, noted.Reasons...)
	}
	return failures, held
}

// gaps says which parts of the run, or of its baseline, are missing.
func (g *gate) gaps() []string {
	gaps := g.run.Gaps(g.options.OneShard)
	if base := g.options.Baseline; base != nil {
		for _, gap := range base.Gaps(false) {
			gaps = append(gaps, "the baseline is "+gap)
		}
	}
	return gaps
}

// unappliedGates words the gates that were asked for, and that these files cannot settle.
func (g *gate) unappliedGates() []string {
	var reasons []string
	if g.Header.AwaitsBaseline && g.options.Baseline == nil {
		reasons = append(reasons,
			"the shards were given a baseline, which applies only after merging; give --baseline here too")
	}
	if unrun := g.unrunCases(); len(unrun) > 0 && g.floorNeeds(unrun) {
		reasons = append(reasons, fmt.Sprintf(
			"a floor covers %s that the sweep did not run (%s); "+
				"give the floor to the sweep itself, which then runs them",
			phrase.Count(len(unrun), "case"), phrase.Some(unrun, 5)))
	}
	return reasons
}

func (g *gate) errorReasons(books *ledger) []string {
	errors := books.count(NoAnswer)
	if errors == 0 {
		return nil
	}
	kinds := map[string]int{}
	for _, a := range g.run.arms {
		for kind, n := range a.errorKinds {
			kinds[kind] += n
		}
	}
	// Refusals of a whole count are results, and are counted apart.
	tooLarge := string(wire.TooLarge)
	kinds[tooLarge] -= books.count(RefusedCount)
	if kinds[tooLarge] == 0 {
		delete(kinds, tooLarge)
	}
	trials := phrase.Count(errors, "trial")
	return []string{fmt.Sprintf("%s ended in an error, not a verdict (%s)", trials, ListCounts(counts(kinds), 5))}
}

// caveats words all that the verdict does not cover, besides the errors and gaps that make it incomplete.
func (g *gate) caveats(books *ledger) []string {
	var unjudged []string
	for _, share := range books.NotJudged {
		if words := excuses[share.Name]; words != "" {
			unjudged = append(unjudged, phrase.Count(share.Trials, "trial")+" "+words)
		}
	}
	if unrun := g.unrunCases(); len(unrun) > 0 {
		unjudged = append(unjudged, phrase.Count(len(unrun), "case")+" too large for the smallest count")
	}
	if count := g.Header.Unrecorded; count > 0 {
		trials := phrase.Count(count, "trial")
		unjudged = append(unjudged, trials+" never recorded, as the recording's runs differ in size")
	}
	for _, scope := range g.idleFloors() {
		unjudged = append(unjudged, "the floor on "+scope+", which covers no selected case")
	}
	unjudged = append(unjudged, g.unshownTools()...)
	unjudged = append(unjudged, g.placeholders()...)
	caveats := g.worseArms()
	if len(unjudged) > 0 {
		caveats = append(caveats, "not judged: "+strings.Join(unjudged, ", "))
	}
	caveats = append(caveats, g.openWithinRun()...)
	caveats = append(caveats, g.doubts()...)
	if g.Baseline != nil {
		caveats = append(caveats, g.Baseline.caveats()...)
	}
	answers, stored := g.run.answerCounts()
	if stored > 0 && (g.hasFloor() || g.Baseline != nil) {
		caveats = append(caveats, fmt.Sprintf("%d of %s were stored ones", stored, phrase.Count(answers, "answer")))
	}
	return caveats
}

// doubts words the cases that were seen to change, and that decided nothing.
func (g *gate) doubts() []string {
	var unconfirmed []runfile.CaseTrials
	for _, d := range g.Decisions {
		unconfirmed = append(unconfirmed, d.Unconfirmed...)
	}
	if g.Baseline != nil {
		for _, c := range g.Baseline.Comparisons {
			unconfirmed = append(unconfirmed, c.unconfirmed...)
		}
	}
	var doubts []string
	if fragile := Labels(g.Fragile); len(fragile) > 0 {
		doubts = append(doubts, phrase.Count(len(fragile), "fragile case"))
	}
	if names := Labels(g.caseChanges(nil, unconfirmed)); len(names) > 0 {
		doubts = append(doubts, fmt.Sprintf("%s lost as written, with no variation to tell why (%s)",
			phrase.Count(len(names), "case"), phrase.Some(names, 5)))
	}
	return doubts
}
