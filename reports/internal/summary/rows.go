package summary

import (
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Row is one case in one cell.
type Row struct {
	Case *runfile.Case
	Cell *rates.Cell
	// Column is the index of the cell.
	Column int
	// Scores follows ScoreNames.
	Scores [len(tally.ScoreNames)]stats.Tally
	Errors int
	Reason tally.Reason
	// Differences is set for a case whose steps were judged by themselves. In a finding, it holds only that one's.
	Differences []tally.Difference
	// Sample is a trial to show, failing if any did. It is nil past the limits on samples.
	Sample *runfile.Trial
	// With a baseline, FailsAsNew is set where the rule for new cases fails it, and NoWorse where it passes as often.
	FailsAsNew, NoWorse bool
}

// Passes is the number of repeats that passed.
func (r Row) Passes() int { return r.Scores[tally.Pass].Passes }

// Fails is the number of repeats that failed.
func (r Row) Fails() int { return r.Scores[tally.Pass].Repeats - r.Passes() }

// Trials is the number of repeats, with those that had an error.
func (r Row) Trials() int { return r.Scores[tally.Pass].Repeats + r.Errors }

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
				in := s.Cells[column].Tallies.Strata[c]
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

func (s *Summary) row(c *runfile.Case, column int, in *tally.Stratum) Row {
	cell := &s.Cells[column]
	row := Row{Case: c, Cell: cell, Column: column, Errors: in.Errors(), Reason: in.Reason(),
		Differences: in.Differences}
	for score := range row.Scores {
		row.Scores[score] = in.Score(score)
	}
	row.Sample = s.Run.samples.OfRow(c, cell.Tallies, row.Status())
	if b := s.Gate.Baseline; b != nil {
		row.FailsAsNew = b.FailingNew[in]
		row.NoWorse = b.NoWorse[in]
	}
	return row
}

// Definitions finds which definition a name stood for in a row. Variants and suites may each have their own.
type Definitions map[string][]*runfile.Tool

// Definitions indexes the run's definitions by name.
func (s *Summary) Definitions() Definitions {
	byName := Definitions{}
	for _, t := range s.Run.Tools() {
		byName[t.Name] = append(byName[t.Name], t)
	}
	return byName
}

// In returns the definition that a row had under a name, or nil if that is not known.
func (d Definitions) In(row Row, name string) *runfile.Tool {
	wasOffered := func(t *runfile.Tool) bool { return row.Sample != nil && slices.Contains(row.Sample.Tools, t.Index) }
	isTheVariants := func(t *runfile.Tool) bool { return t.Variant == row.Cell.Variant }
	isNeeded := func(t *runfile.Tool) bool { return slices.Contains(row.Case.Needs, t.Index) }
	isTheOnlyOne := func(t *runfile.Tool) bool { return t.Variant == "" && len(d[name]) == 1 }
	for _, fits := range []func(*runfile.Tool) bool{wasOffered, isTheVariants, isNeeded, isTheOnlyOne} {
		if i := slices.IndexFunc(d[name], fits); i >= 0 {
			return d[name][i]
		}
	}
	return nil
}
