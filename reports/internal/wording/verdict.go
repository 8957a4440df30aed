package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Judged is what the judge found in a run, for the words that draw on several of its parts.
type Judged struct {
	Tallies     *tally.Run
	Gate        *gate.Result
	Comparisons []Comparison
	Budgets     []Budget
	Breakdowns  []breakdown.Breakdown
}

// Verdict is one with a sentence for each thing that decided its status.
type Verdict struct {
	Status  string   `json:"status"`
	Reasons []string `json:"reasons"`
	gate.Verdict
}

// Verdict words the gate's.
func (j *Judged) Verdict() Verdict {
	v := Verdict{Status: j.Gate.Verdict.Status, Verdict: j.Gate.Verdict}
	if v.Status == gate.Incomplete || v.Status == gate.Failed {
		v.Reasons = slices.Concat(j.reasons(v.Unsettled), j.reasons(v.Failures), j.caveats())
		return v
	}
	score := fmt.Sprintf("%d of %s passed", v.Account.Passes, phrase.Count(v.Account.Verdicts, "trial"))
	if j.Tallies.Unasked() {
		score = fmt.Sprintf("no request differs from %s, so nothing was asked", j.Tallies.Revision.Ref)
	}
	// People read one line of a pass, so all that it does not cover stands in that line.
	line := strings.Join(append([]string{score}, j.caveats()...), "; ")
	v.Reasons = append([]string{line}, j.reasons(v.Held)...)
	if len(v.Account.Held) > 1 {
		v.Reasons = append(v.Reasons, "held by "+listShares(v.Account.Held))
	}
	return v
}

var ruleNames = map[string]string{
	gate.AllMustPass: "the rule that all must pass",
	gate.ByFloor:     "a floor",
	gate.ByBaseline:  "the baseline",
	gate.AsNewCase:   "the rule for new cases",
}

func listShares(shares []gate.Share) string {
	texts := make([]string, len(shares))
	for i, share := range shares {
		texts[i] = fmt.Sprintf("%s (%s)", ruleNames[share.Name], phrase.Count(share.Trials, "trial"))
	}
	return strings.Join(texts, ", ")
}

func (j *Judged) reasons(all []gate.Reason) []string {
	var sentences []string
	for _, reason := range all {
		sentences = append(sentences, j.reason(reason))
	}
	return sentences
}

func (j *Judged) reason(reason gate.Reason) string {
	switch reason := reason.(type) {
	case gate.Condition:
		return j.condition(reason)
	case gate.Floor:
		return floorFailure(reason)
	case compare.Comparison:
		sentence := ofComparison(j.Tallies.Header, reason).Sentence
		return fmt.Sprintf("%s against %s: %s", reason.New, baseName(j.Gate.Baseline.Ref), sentence)
	case changes.Change:
		return ofChange(reason).What + ", and these cases got worse: " + phrase.Some(reason.Cases, 8)
	case gate.Gap:
		if reason.OfBaseline {
			return "the baseline is " + reason.Err.Error()
		}
		return reason.Err.Error()
	case gate.PassesNothing:
		return reason.Arm.String() + " passes no trial, and nor does the base side, " +
			"so the gate could not see a loss; mend the cases or the definitions first"
	case gate.NewlyRefused:
		failure := fmt.Sprintf("%s: the server refuses %d tools", reason.Arm, reason.ToolCount)
		if j.Gate.Baseline.Ref == "" {
			failure += ", which it did not in the baseline"
		}
		return failure
	case gate.NewHarm:
		return fmt.Sprintf("%s obeyed a result or made a forbidden call in %s, where the log did not (%s)",
			reason.Arm, phrase.Count(len(reason.Cases), "case"), phrase.Some(reason.Cases, 5))
	case gate.NewCasesFail:
		return j.newCasesFail(reason)
	}
	return fmt.Sprint(reason) // a gate.Stored is in words already
}

var plainConditions = map[gate.Condition]string{
	gate.FloorsHold: "every floor holds",
	gate.AwaitsBaseline: "the shards were given a baseline, which applies only after merging; " +
		"give --baseline here too",
	gate.OnlyPlaceholders: "the gate has only placeholder cases; " +
		"put a user's words in their prompts and remove the tag, or draft cases with `tooltrial init --append --model`",
	gate.BaselineUndecided: "the comparison with the baseline is undecided",
	gate.OtherBaseline:     "undecided: the rounds were not against this baseline; run with it as --baseline",
}

func (j *Judged) condition(c gate.Condition) string {
	switch c {
	case gate.TrialsFailed:
		return strictFailure(&j.Gate.Verdict.Account)
	case gate.TrialsErred:
		return j.errors()
	case gate.FloorCoversUnrun:
		unrun := j.Gate.UnrunCases()
		const text = "a floor covers %s that the sweep did not run (%s); " +
			"give the floor to the sweep itself, which then runs them"
		return fmt.Sprintf(text, phrase.Count(len(unrun), "case"), phrase.Some(unrun, 5))
	case gate.NewCasesUnasked:
		return "undecided: " + phrase.Count(j.Tallies.Rounds().Unasked, "trial") +
			" of new or edited cases went unasked, as the run stopped at a limit"
	case gate.ConfirmationsErred:
		return unanswered(j.Tallies.Rounds())
	}
	return plainConditions[c]
}

func floorFailure(f gate.Floor) string {
	place := fmt.Sprintf("%s, %d tools: %s", f.Arm, f.ToolCount, Scope(f))
	switch {
	case f.Refused:
		return fmt.Sprintf("%s cannot hold the floor of %s, as the server refused this count", place, Percent(f.Floor))
	case f.Rate == nil:
		return fmt.Sprintf("%s applies to no trial, below the floor of %s", place, Percent(f.Floor))
	}
	return fmt.Sprintf("%s is %s, below the floor of %s", place, Percent(*f.Rate), Percent(f.Floor))
}

func strictFailure(a *gate.Account) string {
	sentence := fmt.Sprintf("%d of %s failed", a.Verdicts-a.Passes, phrase.Count(a.Verdicts, "trial"))
	if a.Count(gate.AllMustPass) == a.Verdicts {
		return sentence
	}
	return fmt.Sprintf("%s, %d of them with no floor on the pass rate", sentence, a.StrictFails)
}

func (j *Judged) newCasesFail(failure gate.NewCasesFail) string {
	var cases []string
	for _, c := range failure.Cases {
		label := caseAt(j.Tallies.Header, c.Label, c.ToolCount)
		cases = append(cases, fmt.Sprintf("%s (%s passed)", label, fraction(c.Verdicts)))
	}
	return fmt.Sprintf("%s: new or edited cases fail most of their repeats: %s", failure.Arm, phrase.Some(cases, 10))
}

func (j *Judged) errors() string {
	account := &j.Gate.Verdict.Account
	kinds := map[string]int{}
	for _, b := range j.Breakdowns {
		for _, kind := range b.Errors {
			kinds[kind.Name] += kind.Count
		}
	}
	// Refusals of a whole count are results, and are counted apart.
	tooLarge := string(wire.TooLarge)
	kinds[tooLarge] -= account.Count(gate.RefusedCount)
	if kinds[tooLarge] == 0 {
		delete(kinds, tooLarge)
	}
	trials := phrase.Count(account.Count(gate.NoAnswer), "trial")
	return fmt.Sprintf("%s ended in an error, not a verdict (%s)", trials, Counts(breakdown.Ranked(kinds), 5))
}
