package stats

import (
	"cmp"
	"math"
)

// margins is what a stratum's distribution depends on, if nothing changed.
type margins struct{ baseRepeats, newRepeats, passes int }

func (p Pair) margins() margins {
	return margins{p.Base.Repeats, p.New.Repeats, p.Base.Passes + p.New.Passes}
}

func (m margins) compare(other margins) int {
	return cmp.Or(m.baseRepeats-other.baseRepeats, m.newRepeats-other.newRepeats, m.passes-other.passes)
}

// distribution gives the chances of first, first+1, … passes in the candidate.
type distribution struct {
	first   int
	chances []float64
}

// distribution is hypergeometric: if nothing changed, every split of the passes among the repeats is as likely.
func (m margins) distribution() distribution {
	d := distribution{first: max(0, m.passes-m.baseRepeats)}
	allSplits := logChoose(m.baseRepeats+m.newRepeats, m.passes)
	for k := d.first; k <= min(m.passes, m.newRepeats); k++ {
		splits := logChoose(m.newRepeats, k) + logChoose(m.baseRepeats, m.passes-k)
		d.chances = append(d.chances, math.Exp(splits-allSplits))
	}
	return d
}

func (d distribution) atMost(passes int) float64 {
	var sum float64
	for i, chance := range d.chances {
		if d.first+i <= passes {
			sum += chance
		}
	}
	return min(sum, 1)
}

// plus is the distribution of a sum.
func (d distribution) plus(other distribution) distribution {
	sum := distribution{d.first + other.first, make([]float64, len(d.chances)+len(other.chances)-1)}
	for i, a := range d.chances {
		for j, b := range other.chances {
			sum.chances[i+j] += a * b
		}
	}
	return sum.trimmed()
}

// trimmed drops negligible tails, which keeps a large suite's width near the root of its size.
func (d distribution) trimmed() distribution {
	const negligible = 1e-30
	for d.chances[0] < negligible {
		d.first++
		d.chances = d.chances[1:]
	}
	for d.chances[len(d.chances)-1] < negligible {
		d.chances = d.chances[:len(d.chances)-1]
	}
	return d
}

// times is the distribution of the sum of n copies.
func (d distribution) times(n int) distribution {
	if n == 1 {
		return d
	}
	half := d.times(n / 2)
	if n%2 == 1 {
		return half.plus(half).plus(d)
	}
	return half.plus(half)
}
