package analysis

import (
	"fmt"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func (s *Summary) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// annotate adds what a reader must know in order not to misread the figures.
func (s *Summary) annotate() {
	s.noteCells()
	s.noteLeftOut()
	s.noteDraws()
	s.Notes = append(s.Notes, s.run.warnings...)
	for _, suite := range s.Header.Suites {
		if len(suite.Clashes) > 0 {
			s.note("%s", suite.ClashWarning())
		}
	}
	if s.Embedding != nil {
		s.note("%s. That comes on top of the trials' own tokens and cost.", s.Embedding)
	}
	if s.run.imported {
		s.note("These replies were imported, and the expectations were made from them, " +
			"so they pass by construction. Run against a model to test anything.")
	}
	if s.Header.Scoring != "" {
		s.note("The pass rate is by the rules of %s; the other scores are by tooltrial's own.", s.Header.Scoring)
	}
	for _, b := range s.Breakdowns {
		if len(b.Repairs) > 0 {
			s.note("%s: the server bent the protocol, and its replies were repaired: %s. "+
				"That is not held against the model.", b.Arm, ListCounts(b.Repairs, 10))
		}
	}
}

func (s *Summary) noteCells() {
	noted := map[string]bool{}
	for _, c := range s.Cells {
		if c.Mock && !noted[c.Model] {
			noted[c.Model] = true
			s.note("%s is tooltrial's mock, which matches words and is no language model: "+
				"its figures say nothing about a real one.", c.Model)
		}
		if c.Refused {
			s.note("%s: the server refused %d tools for their size in %d of %d trials, "+
				"so that count is left out of the curve.", c.Arm, c.ToolCount, c.source.tooLarge, c.Trials)
		}
	}
}

func (s *Summary) noteLeftOut() {
	left := s.Header.LeftOut
	if len(left) == 0 {
		return
	}
	cases := fmt.Sprintf("%s (%s)", phrase.Count(len(left), "case"), phrase.Some(left, 5))
	if !s.Header.OffCurveRuns {
		s.note("Left out, for needing more tools than the smallest count: %s.", cases)
		return
	}
	var verdicts tally
	for _, cell := range s.Cells {
		for c, in := range cell.source.strata {
			if c.OffCurve {
				verdicts = verdicts.plus(in.scores[passScore])
			}
		}
	}
	s.note("Left out of the curve, for needing more tools than the smallest count: %s. "+
		"They ran for the gate at the counts where they fit, and %s trials passed.", cases, fraction(verdicts))
}

func (s *Summary) noteDraws() {
	draws := 0
	for _, c := range s.Cells {
		draws = max(draws, c.Draws)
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
	s.note("This sweep rests on %s: %s", phrase.Count(draws, "draw"), text)
}
