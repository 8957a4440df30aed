package page

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
)

// square is one case in one column, by their indexes in the data.
type square struct{ c, column int }

func squareOf(s *side, record *analysis.Record) square {
	return square{s.cases[record.Case], s.firstColumn + record.Column}
}

type verdicts struct{ passes, repeats int }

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
			if before, paired := all[twin]; paired && before.passes*now.repeats != now.passes*before.repeats {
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

func (b *builder) verdictsBySquare() map[square]verdicts {
	all := map[square]verdicts{}
	for _, s := range b.sides {
		for i := range s.records {
			record := &s.records[i]
			if record.Gist.Status == runfile.Error {
				continue
			}
			at := squareOf(s, record)
			counted := all[at]
			counted.repeats++
			if record.Gist.Status == runfile.Pass {
				counted.passes++
			}
			all[at] = counted
		}
	}
	return all
}
