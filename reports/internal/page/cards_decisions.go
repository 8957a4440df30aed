package page

import (
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// decisionCards lists what a run that asked in rounds made of each comparison.
func (in *Input) decisionCards() []card {
	decisions := in.Summary.Decisions
	if len(decisions) == 0 {
		return nil
	}
	c := newCard("Decisions", 4,
		"model", "against", "broke beyond doubt", "ended as", "decision", "rounds", "further trials")
	for _, d := range first(c, decisions, "") {
		arm := tally.Arm{Model: d.Model, Variant: d.Variant}
		against, trials := in.comparedIn(d, arm)
		c.add(trials.field(arm.String()), plain(against), in.brokenField(d, trials), plain(d.Why),
			plain(d.Decision), unlessZero(d.Repeats), unlessZero(d.Confirmations))
	}
	margin := strconv.FormatFloat(100*in.Summary.Header.Auto.Margin, 'g', 3, 64)
	c.Lines = []field{plain(`"Holds" rules out a loss of ` + margin + " points on these cases.")}
	if slices.ContainsFunc(decisions, func(d runfile.Decision) bool { return d.Confirmations > 0 }) {
		c.Lines = append(c.Lines,
			plain("Further trials are variations, repeats of suspect cases, and the base side's. "+
				"They are in no rate and no list here; the run file has them."))
	}
	return filled(c)
}

// comparedIn words what a decision compares with, and chooses its trials.
func (in *Input) comparedIn(d runfile.Decision, arm tally.Arm) (string, filter) {
	switch d.Against {
	case runfile.AgainstCount:
		words := "the smallest count, at " + phrase.Count(d.ToolCount, "tool")
		return words, in.ofCount(arm, d.ToolCount).with("against", "smallest")
	case runfile.AgainstBaseline:
		if b := in.Summary.Baseline; b != nil && b.Ref != "" {
			return b.Ref, in.ofArm(arm)
		}
		if in.Baseline == nil {
			return "the baseline", in.ofArm(arm)
		}
		return "the baseline", in.ofArm(arm).with("against", "baseline")
	}
	words := "the first model or variant"
	for _, c := range in.Summary.Comparisons {
		if c.New == arm {
			words = c.Base.String()
		}
	}
	return words, in.ofArm(arm).with("against", in.againstRun())
}

// brokenField leads to the cases that broke.
func (in *Input) brokenField(d runfile.Decision, trials filter) field {
	var names []string
	for _, broken := range d.Broken {
		names = append(names, in.Summary.Run.Label(&runfile.Case{Suite: broken.Suite, ID: broken.Case}))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return trials.among(names).field(phrase.Some(names, 3))
}
