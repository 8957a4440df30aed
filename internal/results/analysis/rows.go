package analysis

import (
	"iter"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Row is one case in one cell.
type Row struct {
	Case *runfile.Case
	Cell *Cell
	// Column is the index of the cell.
	Column int
	// Scores follows ScoreNames.
	Scores [len(ScoreNames)]stats.Tally
	Errors int
	Reason Reason
	// Sample is a trial to show, failing if any did. It is nil past the limits on samples.
	Sample *runfile.Trial
	// With a baseline, FailsAsNew is set where the rule for new cases fails it, and NoWorse where it passes as often.
	FailsAsNew, NoWorse bool
}

// Passes is the number of repeats that passed.
func (r Row) Passes() int { return r.Scores[passScore].Passes }

// Fails is the number of repeats that failed.
func (r Row) Fails() int { return r.Scores[passScore].Repeats - r.Passes() }

// Trials is the number of repeats, with those that had an error.
func (r Row) Trials() int { return r.Scores[passScore].Repeats + r.Errors }

// Status is fail if any repeat failed, else error if any had one, else pass.
func (r Row) Status() runfile.Status {
	switch {
	case r.Fails() > 0:
		return runfile.Fail
	case r.Errors > 0:
		return runfile.Error
	}
	return runfile.Pass
}

// Rows yields each case in each cell that holds it, case by case.
func (s *Summary) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, c := range s.Cases {
			for column := range s.Cells {
				in := s.Cells[column].source.strata[c]
				if in == nil {
					continue
				}
				if !yield(s.row(c, column, in)) {
					return
				}
			}
		}
	}
}

func (s *Summary) row(c *runfile.Case, column int, in *stratum) Row {
	cell := &s.Cells[column]
	row := Row{Case: c, Cell: cell, Column: column, Errors: int(in.errors), Reason: in.why()}
	for score, t := range in.scores {
		row.Scores[score] = t.wide()
	}
	row.Sample = s.run.sampleOf(row.Status()).trials[position{c, cell.Arm, cell.source.level}]
	if s.Baseline != nil {
		row.FailsAsNew = s.Baseline.failingNew[in]
		row.NoWorse = s.Baseline.noWorse[in]
	}
	return row
}
