package wording

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// notJudgedWords completes "12 trials". Errors and missing trials have sentences of their own.
var notJudgedWords = map[string]string{
	gate.RefusedCount: "that the server refused for their size",
	gate.OtherShards:  "whose gate applies after the shards are merged",
	gate.NoGate:       "with no gate on passing",
	gate.NotChecked:   "whose gate failed in the run (--check exits as the run did)",
	gate.AcceptedLoss: "whose loss the suite accepts",
}

// caveats words all that the verdict does not cover, besides the errors and gaps that make it incomplete.
func (j *Judged) caveats() []string {
	var unjudged, ungated []string
	for _, share := range j.Gate.Verdict.Account.NotJudged {
		if share.Name == gate.NoGate && share.Trials == j.Gate.Verdict.Account.Verdicts {
			ungated = []string{"no pass mark was set, so this is only a measurement"}
		} else if words := notJudgedWords[share.Name]; words != "" {
			unjudged = append(unjudged, phrase.Count(share.Trials, "trial")+" "+words)
		}
	}
	if unrun := j.Gate.UnrunCases(); len(unrun) > 0 {
		unjudged = append(unjudged, phrase.Count(len(unrun), "case")+" too large for the smallest count")
	}
	if count := j.Tallies.Header.Unrecorded; count > 0 {
		trials := phrase.Count(count, "trial")
		unjudged = append(unjudged, trials+" never recorded, as the recording's runs differ in size")
	}
	for _, floor := range j.Gate.IdleFloors {
		unjudged = append(unjudged, "the floor on "+Scope(floor)+", which covers no selected case")
	}
	unjudged = append(unjudged, j.unshownTools()...)
	unjudged = append(unjudged, j.unjudgedSteps()...)
	if count := j.Gate.Placeholders; count > 0 {
		cases := phrase.Count(count, "placeholder case")
		unjudged = append(unjudged, "the descriptions behind "+cases+", whose prompts only repeat them")
	}
	caveats := append(j.worseArms(), ungated...)
	if len(unjudged) > 0 {
		caveats = append(caveats, "not judged: "+strings.Join(unjudged, ", "))
	}
	caveats = append(caveats, j.openWithinRun()...)
	caveats = append(caveats, j.doubts()...)
	if j.Gate.Baseline != nil {
		caveats = append(caveats, j.baselineCaveats()...)
	}
	answers, stored := j.Tallies.AnswerCounts()
	if stored > 0 && (j.Gate.HasFloor() || j.Gate.Baseline != nil) {
		caveats = append(caveats, fmt.Sprintf("%d of %s were stored ones", stored, phrase.Count(answers, "answer")))
	}
	return caveats
}

func (j *Judged) unjudgedSteps() []string {
	var sum breakdown.StepCounts
	unanswered := 0
	for _, b := range j.Breakdowns {
		sum.Asked += b.Steps.Asked
		sum.NotReached += b.Steps.NotReached
		sum.Unchecked += b.Steps.Unchecked
		sum.Allowed += b.Steps.Allowed
		unanswered += b.Steps.Differences[string(runfile.UnansweredLookup)]
	}
	var parts []string
	add := func(count int, format, noun string) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf(format, phrase.Count(count, noun)))
		}
	}
	if sum.NotReached > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d steps, not reached after a failure",
			sum.NotReached, sum.Asked+sum.NotReached))
	}
	add(unanswered, "the rest of %s after a look-up that the log cannot answer", "turn")
	if j.Tallies.Header.Judge == nil {
		add(sum.Unchecked, "%s unlike the log's that nothing checked (see --judge)", "text")
	} else {
		add(sum.Unchecked, "%s that came with a call", "text")
	}
	add(sum.Allowed, "%s from the log that the suite allows", "difference")
	return parts
}

func (j *Judged) unshownTools() []string {
	trials := 0
	var tools []string
	for _, b := range j.Breakdowns {
		trials += b.Unshown
		tools = append(tools, b.UnshownTools...)
	}
	slices.Sort(tools)
	if trials == 0 {
		return nil
	}
	return []string{fmt.Sprintf("a forbidden or tempting tool that was never offered (%s), in %s",
		phrase.Some(slices.Compact(tools), 3), phrase.Count(trials, "passing trial"))}
}

// worseArms words the designs and models that lost to another of the run. No gate holds them to that.
func (j *Judged) worseArms() []string {
	losers := map[string][]string{}
	for _, c := range j.Comparisons {
		if c.Effect != nil && c.Effect.Result == compare.Worse || c.Decision == compare.Worse {
			name := strings.TrimPrefix(c.New.String(), c.Base.Model+" / ")
			losers[c.Base.String()] = append(losers[c.Base.String()], name)
		}
	}
	var worse []string
	for _, base := range slices.Sorted(maps.Keys(losers)) {
		worse = append(worse, fmt.Sprintf("worse than %s: %s", base, strings.Join(losers[base], ", ")))
	}
	return worse
}

// openWithinRun words the comparisons between arms and counts that are undecided. They gate nothing.
func (j *Judged) openWithinRun() []string {
	open := 0
	for _, d := range j.Gate.Decisions {
		if !compare.IsOfGate(d) && d.Decision == compare.Undecided {
			open++
		}
	}
	if open == 0 {
		return nil
	}
	return []string{"undecided: " + phrase.Count(open, "comparison")}
}

// doubts words the cases that were seen to change, and that decided nothing.
func (j *Judged) doubts() []string {
	var unconfirmed []runfile.CaseTrials
	for _, d := range j.Gate.Decisions {
		unconfirmed = append(unconfirmed, d.Unconfirmed...)
	}
	if j.Gate.Baseline != nil {
		for _, c := range j.Gate.Baseline.Comparisons {
			unconfirmed = append(unconfirmed, c.Grounds.Unconfirmed...)
		}
	}
	var doubts []string
	if fragile := compare.Labels(j.Gate.Fragile()); len(fragile) > 0 {
		doubts = append(doubts, phrase.Count(len(fragile), "fragile case"))
	}
	if names := compare.Labels(j.Gate.CaseChanges(nil, unconfirmed)); len(names) > 0 {
		doubts = append(doubts, fmt.Sprintf("%s lost as written, with no variation to tell why (%s)",
			phrase.Count(len(names), "case"), phrase.Some(names, 5)))
	}
	return doubts
}

// baselineCaveats words how the run differs from the base side in what no rule holds.
func (j *Judged) baselineCaveats() []string {
	b := j.Gate.Baseline
	var caveats []string
	list := func(words string, names []string) {
		if len(names) > 0 {
			caveats = append(caveats, words+" ("+phrase.Some(names, 5)+")")
		}
	}
	list(phrase.Count(len(b.Accepted), "accepted case"), b.Accepted)
	list(phrase.Count(len(b.Untested), "new tool")+" that no case expects", b.Untested)
	list(phrase.Count(len(b.AddedFailing), "added or edited case")+" failing on both sides", b.AddedFailing)
	if b.IsLog {
		caveats = append(caveats, "the baseline is the log itself, so the old model's own noise counts as a loss")
	}
	lacks := lacksOf(b)
	switch lacking := "this run lacks " + phrase.Count(b.Lacking, "trial") + " of the baseline"; {
	case b.Ref != "":
		list(phrase.Count(len(b.Removed), "case")+" removed", b.Removed)
	case b.Lacking > 0 && len(lacks) == 0:
		caveats = append(caveats, lacking)
	case b.Lacking > 0:
		list(lacking, lacks)
	}
	if b.Ref != "" && j.Tallies.Unasked() {
		fresh := slices.Concat(b.Added, b.Edited)
		list(phrase.Count(len(fresh), "added or edited case")+" not tried", fresh)
	}
	return caveats
}

func lacksOf(b *gate.Baseline) []string {
	var lacks []string
	if len(b.Removed) > 0 {
		lacks = append(lacks, phrase.Count(len(b.Removed), "case"))
	}
	for _, lack := range b.Lacks {
		if lack.Arm == (tally.Arm{}) {
			lacks = append(lacks, "the count "+strconv.Itoa(lack.ToolCount))
		} else {
			lacks = append(lacks, lack.Arm.String())
		}
	}
	return lacks
}
