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
var outcomeWords = map[question]map[string]string{
	anyDrop:       {Worse: "regression", Better: "better", NoneDetected: "regressions: none detected"},
	anyDifference: {Worse: "worse", Better: "better", NoneDetected: "no difference was detected"},
}

func (c *Comparison) headline(asked question, test pairedTest) string {
	if c.Pairs == 0 {
		return "no case could be tested against the baseline."
	}
	return outcomeWords[asked][c.Outcome] + ". " + c.rateWords(c.grounds(test))
}

// rateWords gives the pass rates and their change, with a remark on that.
func (c *Comparison) rateWords(remark string) string {
	pass := c.Scores[passScore]
	rates := fmt.Sprintf("Pass rate %s → %s", Percent(pass.Base), Percent(pass.New))
	change := fmt.Sprintf("%s points (%s)", pass.Difference, remark)
	if c.Unpaired == 0 {
		return fmt.Sprintf("%s, %s.", rates, change)
	}
	return fmt.Sprintf("%s, with %s left out of the test as only one side has a verdict. Over the %s, %s.",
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
func (c *Comparison) grounds(test pairedTest) string {
	switch {
	case c.Outcome == Better && test.won > 0 && test.lost == 0:
		return phrase.Count(test.won, "trial") + " went from fail to pass on the same replies"
	case c.SameReplies == c.Pairs || test.lost > 0:
		return lostWords(test.lost)
	}
	text := pWords(c.P)
	broken := 0
	for _, change := range c.Broke {
		if change.Certain {
			broken++
		}
	}
	if broken > 0 {
		text += "; " + phrase.Count(broken, "case") + " broke beyond doubt"
	}
	return text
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

// power is what a test could have seen.
type power struct {
	// repeats is the fewest that any case has on either side.
	repeats int
	// drop is the smallest detectable one, and gatingDrop the same at GatingRepeats. Either may be nil.
	drop, gatingDrop *float64
}

func powerOf(tested []stats.Pair, alpha float64) power {
	p := power{repeats: math.MaxInt}
	for _, each := range tested {
		p.repeats = min(p.repeats, each.Base.Repeats, each.New.Repeats)
	}
	sensitivity := stats.SensitivityOf(tested)
	if drop, exists := sensitivity.Detectable(p.repeats, alpha); exists {
		p.drop = &drop
	}
	if drop, exists := sensitivity.Detectable(GatingRepeats, alpha); exists {
		p.gatingDrop = &drop
	}
	return p
}

// sensitivity says how much it means that nothing was detected.
func (c *Comparison) sensitivity(p power) string {
	text := "No drop is reliably detectable with this few cases and repeats."
	if p.drop != nil {
		text = fmt.Sprintf("It could have seen a drop of %.1f points.", *p.drop*100)
	}
	if p.repeats == 1 && len(c.Broke) > 0 {
		text += fmt.Sprintf(" %s went from pass to fail and %d the other way; ",
			phrase.Count(len(c.Broke), "case"), len(c.Healed))
		text += "one repeat cannot tell this from flakiness."
	}
	if p.repeats >= GatingRepeats {
		return text
	}
	gain := "a single case that breaks"
	if p.gatingDrop != nil {
		gain = fmt.Sprintf("%.1f points, and %s", *p.gatingDrop*100, gain)
	}
	return fmt.Sprintf("%s With %d repeats on both sides it would see %s.", text, GatingRepeats, gain)
}

func (c *Comparison) againstBaseline() string {
	return c.New.String() + " against the baseline: " + c.Sentence
}
