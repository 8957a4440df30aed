package page

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
)

// square is one case in one column, by their indexes in the data.
type square struct{ c, column int }

func squareOf(s *side, record *samples.Record) square {
	return square{s.cases[record.Case], s.firstColumn + record.Column}
}

// flippedSquares returns both sides of each pair whose pass rates differ.
func (b *builder) flippedSquares() map[square]bool {
	flipped := map[square]bool{}
	if b.Baseline == nil && len(b.Summary.Comparisons)+len(b.Summary.Budgets) == 0 {
		return flipped
	}
	all := b.verdictsBySquare()
	for own, now := range all {
		for _, column := range b.Columns[own.column].compared() {
			twin := square{own.c, column}
			if b.Columns[column].Baseline {
				twin.c = *cmp.Or(b.Cases[own.c].Twin, new(-1))
			}
			if before, paired := all[twin]; paired && before.Passes*now.Repeats != now.Passes*before.Repeats {
				flipped[own] = true
				flipped[twin] = true
			}
		}
	}
	return flipped
}

// compared returns every column that this one is set against.
func (c dataColumn) compared() []int {
	if c.Smallest == nil {
		return c.Against
	}
	return append(slices.Clip(c.Against), *c.Smallest)
}

func (b *builder) verdictsBySquare() map[square]stats.Tally {
	all := map[square]stats.Tally{}
	for _, s := range b.sides {
		for i := range s.records {
			record := &s.records[i]
			if record.Outcome.Status == runfile.Error {
				continue
			}
			at := squareOf(s, record)
			counted := all[at]
			counted.Add(record.Outcome.Status == runfile.Pass)
			all[at] = counted
		}
	}
	return all
}
