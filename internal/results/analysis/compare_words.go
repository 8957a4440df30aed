package analysis

import (
	"fmt"
	"math"

	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// GatingRepeats is how many repeats let the gate find one broken case among flaky ones.
const GatingRepeats = 5

// A test that finds nothing has not shown that nothing changed, so no wording says so.
var (
	gateWords = map[string]string{Worse: "regression", Better: "better", NoneDetected: "regressions: none detected"}
	armWords  = map[string]string{Worse: "worse", Better: "better", NoneDetected: "no difference was detected"}
)

// word makes the sentence of a comparison at a fixed number of repeats.
func (c *Comparison) word(s *Summary, j judged) {
	if c.Pairs == 0 {
		c.Sentence = "no case could be tested against the baseline."
		return
	}
	outcome := armWords[c.Outcome]
	if j.rule.Gate {
		outcome = gateWords[c.Outcome]
	}
	c.Sentence = outcome + ". " + c.rateWords(c.grounds(j)) + c.sameReplies()
	if c.SameReplies == c.Pairs {
		return
	}
	if answers, stored := s.run.answerCounts(); j.rule.Gate && stored > 0 && stored >= answers {
		c.Sentence += " The model was not asked, so no change in it since the recording could be seen."
		return
	}
	c.Detectable = j.detectable(j.fewestRepeats())
	if c.Outcome == NoneDetected {
		c.Sentence += " " + c.sensitivity(j)
	}
}

// rateWords gives the pass rates and their change, with a remark on that.
func (c *Comparison) rateWords(remark string) string {
	pass := c.Scores[passScore]
	rates := fmt.Sprintf("Pass rate %s → %s", Percent(pass.Base), Percent(pass.New))
	change := fmt.Sprintf("%s points (%s)", c.Effect.Pass, remark)
	if c.Unpaired == 0 {
		return fmt.Sprintf("%s, %s.", rates, change)
	}
	return fmt.Sprintf("%s, with %s left out of the test. Over the %s, %s.",
		rates, phrase.Count(c.Unpaired, "case"), phrase.Count(c.Pairs, "pair"), change)
}

func lostWords(lost int) string {
	return phrase.Count(lost, "trial") + " went from pass to fail on the same replies"
}

func pWords(p float64) string {
	if p < 1e-9 {
		return "p < 1e-9"
	}
	return fmt.Sprintf("p = %.2g", p)
}

// grounds words what the outcome rests on.
func (c *Comparison) grounds(j judged) string {
	broken := len(Certain(c.Broke))
	healed := len(Certain(c.Healed))
	switch {
	case c.Outcome == Better && healed > 0 && broken == 0:
		return phrase.Count(healed, "case") + " went from fail to pass on the same replies"
	case c.SameReplies == c.Pairs || j.rescored() > 0:
		return lostWords(j.rescored())
	case broken > 0 && !stats.AtMost(c.P, c.Alpha):
		return phrase.Count(broken, "case") + " broke beyond doubt"
	case broken > 0:
		return pWords(c.P) + "; " + phrase.Count(broken, "case") + " broke beyond doubt"
	case c.Outcome == NoneDetected && j.byCases() && isSlight(c.Effect.Pass.Change, j.rule.Margin, c.P, c.Alpha):
		return pWords(c.P) + ", but under half of the margin, which any edit can shift"
	}
	return pWords(c.P)
}

// isSlight reports whether a change is more than chance, and too small to count.
func isSlight(change, margin, p, alpha float64) bool {
	return stats.AtMost(p, alpha) && math.Abs(change) < margin/2
}

func (c *Comparison) sameReplies() string {
	switch c.SameReplies {
	case 0:
		return ""
	case c.Pairs:
		return " The model was not asked again: both sides hold the same replies, which were compared exactly."
	}
	return fmt.Sprintf(" For %d of %d cases the model was not asked again, and the same replies were compared exactly.",
		c.SameReplies, c.Pairs)
}

// sensitivity says how much it means that nothing was detected.
func (c *Comparison) sensitivity(j judged) string {
	text := "No drop is reliably detectable with this few cases and repeats."
	if c.Detectable != nil {
		text = fmt.Sprintf("It could have seen a drop of %.1f points.", *c.Detectable*100)
	}
	flipped := fmt.Sprintf(" %s went from pass to fail and %d the other way; ",
		phrase.Count(len(c.Broke), "case"), len(c.Healed))
	switch {
	case j.byCases() && len(c.Broke) > 0:
		return text + flipped + "--repeat auto tells broken cases from fragile ones."
	case j.byCases(), j.fewestRepeats() >= GatingRepeats:
		return text
	case j.fewestRepeats() == 1 && len(c.Broke) > 0:
		text += flipped + "one repeat cannot tell this from flakiness."
	}
	gain := "a single case that breaks"
	if drop := j.detectable(GatingRepeats); drop != nil {
		gain = fmt.Sprintf("%.1f points, and %s", *drop*100, gain)
	}
	return fmt.Sprintf("%s With %d repeats on both sides it would see %s.", text, GatingRepeats, gain)
}
