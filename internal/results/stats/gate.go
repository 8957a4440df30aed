package stats

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
)

// Pair is one case in the baseline and in the candidate.
type Pair struct{ Base, New Tally }

// Change is the candidate's rate less the baseline's.
func (p Pair) Change() float64 { return p.New.Rate() - p.Base.Rate() }

// Verdict is the outcome of the regression gate.
type Verdict struct {
	Regression bool
	// Suite is the one-sided p of the exact test over all cases, and Spent the part of alpha that the case test can use.
	Suite, Spent float64
	// Case and Adjusted hold each pair's own p, before and after allowing for the number of cases.
	Case, Adjusted []float64
}

// AtMost compares p-values, among which exact ties occur.
func AtMost(p, limit float64) bool { return p <= limit*(1+1e-9) }

// margins is what a stratum's distribution depends on, if nothing changed.
type margins struct{ baseRepeats, newRepeats, passes int }

func (p Pair) margins() margins {
	return margins{p.Base.Repeats, p.New.Repeats, p.Base.Passes + p.New.Passes}
}

// distribution gives the chances of first, first+1, … passes in the candidate.
type distribution struct {
	first   int
	chances []float64
}

func (m margins) distribution() distribution {
	d := distribution{first: max(0, m.passes-m.baseRepeats)}
	for k := d.first; k <= min(m.passes, m.newRepeats); k++ {
		d.chances = append(d.chances, math.Exp(logChoose(m.newRepeats, k)+logChoose(m.baseRepeats, m.passes-k)-logChoose(m.baseRepeats+m.newRepeats, m.passes)))
	}
	return d
}

func (d distribution) atMost(k int) float64 {
	var sum float64
	for _, chance := range d.chances[:min(max(k-d.first+1, 0), len(d.chances))] {
		sum += chance
	}
	return min(sum, 1)
}

// plus is the distribution of a sum. Dropping negligible tails keeps a large suite's width near the root of its size.
func (d distribution) plus(other distribution) distribution {
	sum := distribution{d.first + other.first, make([]float64, len(d.chances)+len(other.chances)-1)}
	for i, a := range d.chances {
		for j, b := range other.chances {
			sum.chances[i+j] += a * b
		}
	}
	const negligible = 1e-30
	for sum.chances[0] < negligible {
		sum.first, sum.chances = sum.first+1, sum.chances[1:]
	}
	for sum.chances[len(sum.chances)-1] < negligible {
		sum.chances = sum.chances[:len(sum.chances)-1]
	}
	return sum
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

// Fisher is the one-sided p that the candidate's passes are this few by chance.
func Fisher(p Pair) float64 { return p.margins().distribution().atMost(p.New.Passes) }

// Gate tests for a drop over the whole suite and in each case. Its chance of a false alarm is at most alpha.
func Gate(pairs []Pair, alpha float64) Verdict {
	strata, passes := map[margins]int{}, 0
	for _, p := range pairs {
		strata[p.margins()]++
		passes += p.New.Passes
	}
	total, distributions := distribution{chances: []float64{1}}, map[margins]distribution{}
	var steps []step
	for _, m := range slices.SortedFunc(maps.Keys(strata), func(a, b margins) int {
		return cmp.Or(a.baseRepeats-b.baseRepeats, a.newRepeats-b.newRepeats, a.passes-b.passes)
	}) {
		d := m.distribution()
		distributions[m], total = d, total.plus(d.times(strata[m]))
		var reached float64
		for _, chance := range d.chances {
			reached += chance
			steps = append(steps, step{reached, chance * float64(strata[m])})
		}
	}
	chanceOfAny := accumulate(steps)
	v := Verdict{Suite: total.atMost(passes)}
	for _, s := range steps {
		if spent := chanceOfAny(s.p); AtMost(spent, alpha/2) {
			v.Spent = max(v.Spent, spent)
		}
	}
	for _, p := range pairs {
		own := distributions[p.margins()].atMost(p.New.Passes)
		adjusted := min(1, chanceOfAny(own))
		v.Case, v.Adjusted = append(v.Case, own), append(v.Adjusted, adjusted)
		v.Regression = v.Regression || AtMost(adjusted, alpha/2)
	}
	v.Regression = v.Regression || AtMost(v.Suite, alpha-v.Spent)
	return v
}

// step is a p-value that some cases can take, and their summed chance of taking it.
type step struct{ p, chance float64 }

// accumulate returns the bound on the chance that any case has a p at most u.
// Cases that could never be so extreme add nothing to it.
func accumulate(steps []step) func(u float64) float64 {
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.p, b.p) })
	sums := make([]float64, len(steps)+1)
	for i, s := range steps {
		sums[i+1] = sums[i] + s.chance
	}
	return func(u float64) float64 {
		return sums[sort.Search(len(steps), func(i int) bool { return !AtMost(steps[i].p, u) })]
	}
}
