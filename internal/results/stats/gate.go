package stats

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

// Pair is one case in the baseline and in the candidate.
type Pair struct{ Base, New Tally }

// Change is the candidate's rate less the baseline's.
func (p Pair) Change() float64 { return p.New.Rate() - p.Base.Rate() }

// PooledVariance is that of the change, if both sides have one rate.
func (p Pair) PooledVariance() float64 {
	both := p.Base.Plus(p.New)
	ofOneTrial := both.variance() * float64(both.Repeats)
	return ofOneTrial/float64(p.Base.Repeats) + ofOneTrial/float64(p.New.Repeats)
}

// Reversed returns the pairs with their sides exchanged, so that a test for a drop is one for a gain.
func Reversed(pairs []Pair) []Pair {
	turned := make([]Pair, len(pairs))
	for i, p := range pairs {
		turned[i] = Pair{Base: p.New, New: p.Base}
	}
	return turned
}

// Verdict is the outcome of the regression gate.
type Verdict struct {
	Regression bool
	// Suite is the one-sided p of the exact test over all cases.
	Suite float64
	// Spent is the part of alpha that the test of single cases can use.
	Spent float64
	// Case and Adjusted hold each pair's own p, before and after allowing for the number of cases.
	Case, Adjusted []float64
}

// AtMost compares p-values, among which exact ties occur.
func AtMost(p, limit float64) bool { return p <= limit*(1+1e-9) }

// Fisher is the one-sided p that the candidate's passes are this few by chance.
func Fisher(p Pair) float64 { return p.margins().distribution().atMost(p.New.Passes) }

// Gate tests for a drop over the whole suite and in each case. Its chance of a false alarm is at most alpha:
// single cases may spend half of it, and the suite gets all that they cannot.
func Gate(pairs []Pair, alpha float64) Verdict {
	groups := groupsOf(pairs)
	bound := boundOf(groups)
	v := Verdict{Suite: suiteP(pairs, groups), Spent: bound.spendable(alpha / 2)}
	v.Regression = AtMost(v.Suite, alpha-v.Spent)
	for _, p := range pairs {
		own := Fisher(p)
		adjusted := min(1, bound.chanceOfAny(own))
		v.Case = append(v.Case, own)
		v.Adjusted = append(v.Adjusted, adjusted)
		v.Regression = v.Regression || AtMost(adjusted, alpha/2)
	}
	return v
}

// group is the cases that share their margins, and so their distribution.
type group struct {
	distribution
	cases int
}

// groupsOf keeps to one order, so that sums come out the same to the last digit.
func groupsOf(pairs []Pair) []group {
	sizes := map[margins]int{}
	for _, p := range pairs {
		sizes[p.margins()]++
	}
	var groups []group
	for _, m := range slices.SortedFunc(maps.Keys(sizes), margins.compare) {
		groups = append(groups, group{m.distribution(), sizes[m]})
	}
	return groups
}

// suiteP is the chance of so few passes in the candidate over all cases: the exact Cochran–Mantel–Haenszel test.
func suiteP(pairs []Pair, groups []group) float64 {
	total := distribution{chances: []float64{1}}
	for _, g := range groups {
		total = total.plus(g.times(g.cases))
	}
	passes := 0
	for _, p := range pairs {
		passes += p.New.Passes
	}
	return total.atMost(passes)
}

// step is a p-value that some cases can take, and their summed chance of taking it.
type step struct{ p, chance float64 }

// caseBound is Bonferroni's correction for discrete tests: a case that could never be so extreme costs nothing.
type caseBound struct {
	// steps is in the order of p, and sums[i] is the summed chance of the first i.
	steps []step
	sums  []float64
}

func boundOf(groups []group) caseBound {
	var steps []step
	for _, g := range groups {
		var p float64
		for _, chance := range g.chances {
			p += chance
			steps = append(steps, step{p, chance * float64(g.cases)})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.p, b.p) })
	sums := make([]float64, len(steps)+1)
	for i, s := range steps {
		sums[i+1] = sums[i] + s.chance
	}
	return caseBound{steps, sums}
}

// chanceOfAny bounds the chance that any case has a p this small, if nothing changed.
func (b caseBound) chanceOfAny(p float64) float64 {
	within := sort.Search(len(b.steps), func(i int) bool { return !AtMost(b.steps[i].p, p) })
	return b.sums[within]
}

// spendable is the largest chance of a false alarm, up to a limit, that the cases can really reach.
func (b caseBound) spendable(limit float64) float64 {
	var most float64
	for _, s := range b.steps {
		if chance := b.chanceOfAny(s.p); AtMost(chance, limit) {
			most = max(most, chance)
		}
	}
	return most
}

// SuiteP is the one-sided p of the gate's test over all cases.
func SuiteP(pairs []Pair) float64 { return suiteP(pairs, groupsOf(pairs)) }
