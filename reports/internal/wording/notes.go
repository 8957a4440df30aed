package wording

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// enoughDraws is the number of shared draws from which their spread no longer swamps an interval.
const enoughDraws = 5

type notes []string

func (n *notes) add(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

// Notes returns what a reader must know in order not to misread the figures.
func (j *Judged) Notes() []string {
	var n notes
	n.ofComparisons(j)
	n.ofCells(j.Tallies)
	n.ofLeftOut(j.Tallies)
	n.ofDraws(j.Tallies)
	n.ofSources(j.Tallies)
	for _, b := range j.Breakdowns {
		if len(b.Repairs) > 0 {
			n.add("%s: the server bent the protocol, and its replies were repaired: %s. "+
				"That is not held against the model.", b.Arm, Counts(b.Repairs, 10))
		}
	}
	return n
}

func (n *notes) ofComparisons(j *Judged) {
	if j.Gate.OtherBaseline {
		n.add("This run asked in rounds, and not against this baseline, so the test for fixed repeats was used.")
	}
	for _, b := range j.Budgets {
		for _, c := range b.Counts {
			if c.OnTheseCases == compare.Undecided {
				why := cmp.Or(c.Why, endedEarly)
				n.add("%s is undecided at %s, as %s.", b.Arm, phrase.Count(c.ToolCount, "tool"), why)
			}
		}
	}
	if b := j.Gate.Baseline; b != nil {
		for _, arm := range b.NewArms {
			n.add("%s is not in the baseline, so its cases count as new.", arm)
		}
		if b.Errors > 0 {
			n.add("The baseline has %s with an error. A case with no verdict there counts as new.",
				phrase.Count(b.Errors, "trial"))
		}
	}
	if shard := j.Tallies.Header.Shard; j.Gate.AwaitsMerge {
		n.add("This is shard %d/%d. Floors and the baseline apply after merging: give every shard's run file to "+
			"`tooltrial report`, with --baseline if there is one.", shard.Index, shard.Of)
	}
}

func (n *notes) ofCells(run *tally.Run) {
	noted := map[string]bool{}
	for _, c := range run.Cells() {
		a := c.Series
		if a.Mock && !noted[a.Model] {
			noted[a.Model] = true
			n.add("%s is tooltrial's mock, which matches words and is no language model: "+
				"its figures say nothing about a real one.", a.Model)
		}
		if c.Refused() {
			n.add("%s: the server refused %d tools for their size in %d of %d trials, "+
				"so that count is left out of the curve.", a.Arm, c.ToolCount, c.TooLarge, c.Trials)
		}
	}
}

func (n *notes) ofLeftOut(run *tally.Run) {
	left := run.Header.LeftOut
	if len(left) == 0 {
		return
	}
	cases := fmt.Sprintf("%s (%s)", phrase.Count(len(left), "case"), phrase.Some(left, 5))
	if !run.Header.OffCurveRuns {
		n.add("Left out, for needing more tools than the smallest count: %s.", cases)
		return
	}
	var verdicts stats.Tally
	for _, cell := range run.Cells() {
		for c, in := range cell.Strata {
			if c.OffCurve {
				verdicts = verdicts.Plus(in.Verdicts())
			}
		}
	}
	n.add("Left out of the curve, for needing more tools than the smallest count: %s. "+
		"They ran for the gate at the counts where they fit, and %s trials passed.", cases, fraction(verdicts))
}

func (n *notes) ofDraws(run *tally.Run) {
	draws := 0
	for _, c := range run.Cells() {
		draws = max(draws, len(rates.Draws(c)))
	}
	if draws == 0 {
		return
	}
	text := "all cases of a repeat shared one list of tools. " +
		"The scores and the budget for prompts like these allow for other lists; the other figures are about these."
	if draws == 1 {
		text = "all cases shared one list of tools, and every figure is about that list."
	}
	if draws < enoughDraws {
		text += fmt.Sprintf(" Each repeat draws another: --repeat %d tells how much the lists differ.", enoughDraws)
	}
	n.add("This sweep rests on %s: %s", phrase.Count(draws, "draw"), text)
}

// ofSources is about where the tools, the replies and the scores came from.
func (n *notes) ofSources(run *tally.Run) {
	const onTop = "That comes on top of the trials' own tokens and cost."
	*n = append(*n, run.Warnings...)
	for _, suite := range run.Header.Suites {
		if len(suite.Clashes) > 0 {
			n.add("%s", suite.ClashWarning())
		}
	}
	if embedding := run.Embedding(); embedding != nil {
		n.add("%s. %s", embedding, onTop)
	}
	var clients []string
	for _, m := range run.Header.Models {
		if named := m.Client + " " + m.ClientVersion; m.Client != "" && !slices.Contains(clients, named) {
			clients = append(clients, named)
		}
	}
	if len(clients) > 0 {
		n.add("The requests were made by %s.", And(clients))
	}
	if side := run.SideRequests(); side != nil {
		n.add("The program also made side requests, which offer no tool and are not judged: %s. %s", side, onTop)
	}
	if judged := run.JudgeRequests(); judged != nil && run.Header.Judge != nil {
		n.add("Texts were judged by %s, in %s. %s", run.Header.Judge.Name, judged, onTop)
	}
	if run.Imported {
		n.add("These replies were imported, and the expectations were made from them, " +
			"so they pass by construction. Run against a model to test anything.")
	}
	if scoring := run.Header.Scoring; scoring != "" {
		n.add("The pass rate is by the rules of %s; the other scores are by tooltrial's own.", scoring)
	}
}
