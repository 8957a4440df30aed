package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Sensitivity is what the gate's power depends on, taken from a baseline.
type Sensitivity struct {
	Cases int
	// Rate is the pass rate, and Flakiness the mean variance of one repeat.
	Rate, Flakiness float64
}

// SensitivityOf measures a baseline. With one repeat, flakiness shows only in disagreement with the candidate.
func SensitivityOf(pairs []Pair) Sensitivity {
	var rate, within, disagree float64
	single := false
	for _, p := range pairs {
		rate += p.Base.Rate()
		disagree += math.Abs(p.Change())
		passes := float64(p.Base.Passes)
		repeats := float64(p.Base.Repeats)
		if repeats > 1 {
			within += passes * (repeats - passes) / (repeats * (repeats - 1))
		} else {
			single = true
		}
	}
	n := float64(len(pairs))
	s := Sensitivity{Cases: len(pairs), Rate: rate / n, Flakiness: within / n}
	if single {
		s.Flakiness = min(s.Rate*(1-s.Rate), disagree/n/2)
	}
	return s
}

// Detectable returns the smallest drop, spread over all cases, that the gate
// catches four times in five at this number of repeats, if there is one.
func (s Sensitivity) Detectable(repeats int, alpha float64) (drop float64, exists bool) {
	zAlpha := suiteQuantile(repeats, alpha)
	if s.Rate == 0 || !s.catches(s.Rate, repeats, zAlpha) {
		return 0, false
	}
	missed := 0.0
	caught := s.Rate
	for range 40 {
		middle := (missed + caught) / 2
		if s.catches(middle, repeats, zAlpha) {
			caught = middle
		} else {
			missed = middle
		}
	}
	return caught, true
}

// suiteQuantile is how many standard errors the suite's test asks for.
func suiteQuantile(repeats int, alpha float64) float64 {
	if repeats > 3 {
		alpha /= 2 // from four repeats on, the test of single cases can spend its half
	}
	return distuv.UnitNormal.Quantile(1 - alpha)
}

// catches approximates the suite's test by a normal one, on the number of passes lost.
func (s Sensitivity) catches(drop float64, repeats int, zAlpha float64) bool {
	n := float64(s.Cases)
	r := float64(repeats)
	share := drop / s.Rate
	kept := 1 - share
	meanSquare := s.Rate - s.Flakiness
	// A case's variance as it is after the drop, and as the test takes it to be.
	actual := r * (s.Flakiness + kept*s.Rate - kept*kept*meanSquare)
	assumed := actual + r*r*share*share*meanSquare/(2*r-1)
	lost := n*r*drop - 1 // passes come in whole numbers
	return lost >= zAlpha*math.Sqrt(n*assumed)+zPower*math.Sqrt(n*actual)
}
