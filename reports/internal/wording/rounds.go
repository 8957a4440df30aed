package wording

import (
	"cmp"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func (c *Comparison) afterRounds(h *runfile.Header) string {
	d := c.Grounds.Rounds
	sentence := d.Decision + ": " + c.decisionGrounds(h, d) + "."
	asked := "after " + phrase.Count(max(d.Repeats, 1), "round")
	if d.Confirmations > 0 {
		asked += " and " + phrase.Count(d.Confirmations, "further trial")
	}
	switch {
	case c.Effect != nil:
		if c.Grounds.ByCases && d.Repeats > 1 && d.Change != nil {
			asked = "over all wordings, " + asked
		}
		if c.Grounds.AskedNow > 0 {
			asked += "; " + phrase.Count(c.Grounds.AskedNow, "added case") + " went to both sides"
		}
		return sentence + " " + c.rateWords(asked) + c.sameReplies()
	case d.Change != nil:
		return sentence + fmt.Sprintf(" The pass rate changes by %s points (%s).", Points(*d.Change), asked)
	}
	return sentence
}

func (c *Comparison) decisionGrounds(h *runfile.Header, d *runfile.Decision) string {
	margin := 100 * h.Auto.Margin
	scope := "these cases"
	if h.Draw != "" {
		scope += " and their lists of tools"
	}
	broken := compare.Certain(c.Broke)
	healed := compare.Certain(c.Healed)
	switch {
	case d.Decision == compare.Undecided && len(broken) > 0 && len(healed) > 0:
		return fmt.Sprintf("%s broke, and %s healed", changeWords(h, broken), changeWords(h, healed))
	case d.Decision == compare.Undecided:
		why := cmp.Or(d.Why, endedEarly)
		return fmt.Sprintf("a loss of %.3g points is neither shown nor ruled out, as %s", margin, why)
	case d.Decision == compare.Holds && d.Repeats == 0:
		return "the loss of every case is accepted"
	case d.Decision == compare.Holds:
		return fmt.Sprintf("a loss of %.3g points on %s is ruled out", margin, scope)
	case d.Decision == compare.Worse && c.Grounds.Rescored > 0:
		return lostWords(c.Grounds.Rescored)
	case d.Decision == compare.Worse && len(broken) > 0:
		return changeWords(h, broken) + " broke beyond doubt"
	case d.Decision == compare.Better && len(healed) > 0:
		return changeWords(h, healed) + " healed beyond doubt"
	}
	return pWords(d.P)
}

// changeWords names the first few cases, each with its passes on the two sides.
func changeWords(h *runfile.Header, changes []compare.CaseChange) string {
	var texts []string
	for _, change := range changes {
		label := caseAt(h, change.Case, change.ToolCount)
		texts = append(texts, fmt.Sprintf("%s (%s → %s)", label, change.Before, change.After))
	}
	return phrase.Some(texts, 5)
}

// endedEarly is why a comparison is undecided where the run file has no decision on it.
const endedEarly = "the run ended too early"

// LacksRecordings reports whether a replay is undecided for want of variations, or of the base side's answers.
func LacksRecordings(rounds *runfile.Rounds) bool {
	return rounds != nil && rounds.Problem != nil && rounds.Problem.Kind == string(asker.NotRecorded)
}

// unanswered words the trials that a decision needed beside those of the rates, and that got no verdict.
func unanswered(rounds *runfile.Rounds) string {
	trials := phrase.Count(rounds.Unanswered, "trial")
	if LacksRecordings(rounds) {
		const text = "the recording lacks the variations or the base side that the decision needs (%s so far); " +
			"ask the model for them with --record"
		return fmt.Sprintf(text, trials)
	}
	return fmt.Sprintf("%s that the decision needs ended in an error (%s: %s)",
		trials, rounds.Problem.Kind, phrase.Clip(rounds.Problem.Message, 200))
}
