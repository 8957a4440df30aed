package wording

import (
	"cmp"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Comparison is one with its sentence.
type Comparison struct {
	Base     tally.Arm `json:"base"`
	New      tally.Arm `json:"new"`
	Outcome  string    `json:"outcome"`
	Sentence string    `json:"sentence"`
	compare.Comparison
}

// OfComparisons words those of a run.
func OfComparisons(h *runfile.Header, found []compare.Comparison) []Comparison {
	var all []Comparison
	for _, c := range found {
		all = append(all, ofComparison(h, c))
	}
	return all
}

func ofComparison(h *runfile.Header, found compare.Comparison) Comparison {
	c := Comparison{Base: found.Base, New: found.New, Outcome: found.Outcome, Comparison: found}
	if c.Grounds.Rounds != nil {
		c.Sentence = c.afterRounds(h)
	} else {
		c.Sentence = c.atFixedRepeats()
	}
	c.Sentence += c.timeWords()
	return c
}

// timeWords gives what an arm costs in time. A baseline ran at another hour, and quicker answers are mostly jitter.
func (c *Comparison) timeWords() string {
	const leastMS = 250
	if c.Effect == nil || c.Grounds.Gate {
		return ""
	}
	before, after := c.Effect.Base.LatencyMS, c.Effect.New.LatencyMS
	if min(before, after) <= 0 || max(before, after) < leastMS {
		return ""
	}
	return fmt.Sprintf(" Time for a case: %.1f s → %.1f s (%+.0f%%).", before/1000, after/1000, 100*(after/before-1))
}

// Borderline words a change between arms whose interval excludes 0 though the test does not show it. Else it is empty.
func (c *Comparison) Borderline() string {
	switch {
	case c.Outcome != compare.NoneDetected || c.Grounds.Gate || c.Effect == nil:
	case c.Effect.Pass.Low > 0:
		return "a gain is suggested, but not shown"
	case c.Effect.Pass.High < 0:
		return "a loss is suggested, but not shown"
	}
	return ""
}

// outcomeWords never says that nothing changed, which a test that finds nothing has not shown.
func (c *Comparison) outcomeWords() string {
	switch {
	case c.Outcome == compare.NoneDetected && c.Grounds.Gate:
		return "regressions: none detected"
	case c.Outcome == compare.NoneDetected:
		return cmp.Or(c.Borderline(), "no difference was detected")
	case c.Outcome == compare.Worse && c.Grounds.Gate:
		return "regression"
	}
	return c.Outcome
}

func (c *Comparison) atFixedRepeats() string {
	if c.Pairs == 0 {
		return "no case could be tested against the baseline."
	}
	sentence := c.outcomeWords() + ". " + c.rateWords(c.grounds()) + c.sameReplies()
	switch {
	case c.Grounds.Replayed:
		return sentence + " The model was not asked, so no change in it since the recording could be seen."
	case c.Borderline() != "" && !stats.AtMost(c.P, c.Alpha):
		return sentence + fmt.Sprintf(" The test is stricter than the interval: it allows for every comparison "+
			"of the run, and needs p ≤ %.2g.", c.Alpha)
	case c.SameReplies < c.Pairs && c.Outcome == compare.NoneDetected:
		return sentence + " " + c.sensitivity()
	}
	return sentence
}

// rateWords gives the pass rates and their change, with a remark on that.
func (c *Comparison) rateWords(remark string) string {
	pass := c.Scores[tally.Pass]
	rates := fmt.Sprintf("Pass rate %s → %s", Percent(pass.Base), Percent(pass.New))
	change := fmt.Sprintf("%s points (%s)", Points(c.Effect.Pass), remark)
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
func (c *Comparison) grounds() string {
	broken := len(compare.Certain(c.Broke))
	healed := len(compare.Certain(c.Healed))
	switch {
	case c.Outcome == compare.Better && healed > 0 && broken == 0:
		return phrase.Count(healed, "case") + " went from fail to pass on the same replies"
	case c.SameReplies == c.Pairs || c.Grounds.Rescored > 0:
		return lostWords(c.Grounds.Rescored)
	case broken > 0 && !stats.AtMost(c.P, c.Alpha):
		return phrase.Count(broken, "case") + " broke beyond doubt"
	case broken > 0:
		return pWords(c.P) + "; " + phrase.Count(broken, "case") + " broke beyond doubt"
	case c.Outcome == compare.NoneDetected && c.Grounds.ByCases && c.Grounds.Slight:
		return pWords(c.P) + ", but under half of the margin, which any edit can shift"
	}
	return pWords(c.P)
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
func (c *Comparison) sensitivity() string {
	text := "No drop is reliably detectable with this few cases and repeats."
	if c.Detectable != nil {
		text = fmt.Sprintf("It could have seen a drop of %.1f points.", *c.Detectable*100)
	}
	flipped := fmt.Sprintf(" %s went from pass to fail and %d the other way; ",
		phrase.Count(len(c.Broke), "case"), len(c.Healed))
	switch {
	case c.Grounds.ByCases && len(c.Broke) > 0:
		return text + flipped + "--repeat auto tells broken cases from fragile ones."
	case c.Grounds.ByCases, c.Grounds.FewestRepeats >= compare.GatingRepeats:
		return text
	case c.Grounds.FewestRepeats == 1 && len(c.Broke) > 0:
		text += flipped + "one repeat cannot tell this from flakiness."
	}
	gain := "a single case that breaks"
	if drop := c.Grounds.DetectableWithMore; drop != nil {
		gain = fmt.Sprintf("%.1f points, and %s", *drop*100, gain)
	}
	return fmt.Sprintf("%s With %d repeats on both sides it would see %s.", text, compare.GatingRepeats, gain)
}
