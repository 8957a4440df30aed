package decide_test

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/internal/results/decide"
)

// world is a model that behaves as a real one was measured to. A trial passes if its case's ease, and the luck of its
// wording, its side, its request and its call, add up to more than 0.
type world struct {
	cases int
	mean  float64
	// noise is the spread of a call's luck: 0 as at temperature 0, or 3.
	noise float64
	// baseline is the number of stored repeats. With none, the base side is asked now.
	baseline int
	kind     decide.Kind
	design   bool
	// touched is the share of the cases whose tools the edit touched.
	touched    float64
	otherModel bool
}

// harm is what an edit does. The zero value is harmless.
type harm struct {
	drop float64
	// falls is set where one case that always passed comes to pass at the rate of to.
	falls bool
	to    float64
}

// ease is the mean ease that gives a pass rate.
func (w world) ease(rate float64) float64 {
	return distuv.UnitNormal.Quantile(rate) * math.Sqrt(16+1+0.16+0.16+w.noise*w.noise)
}

type simulatedCase struct {
	ease    [2]float64
	wording map[int]float64
	request map[[2]int]float64
}

func once[K comparable](luck map[K]float64, key K, random *rand.Rand) float64 {
	if _, drawn := luck[key]; !drawn {
		luck[key] = random.NormFloat64()
	}
	return luck[key]
}

// run returns the rule's verdict on one edit, and the calls that it took on both sides.
func (w world) run(h harm, random *rand.Rand) (decide.Verdict, int) {
	model := make([]simulatedCase, w.cases)
	loss := w.ease(w.mean) - w.ease(w.mean-h.drop)
	for i := range model {
		ease := w.ease(w.mean) + 4*random.NormFloat64()
		sides := [2]float64{ease + 0.4*random.NormFloat64(), ease - loss + 0.4*random.NormFloat64()}
		if w.kind == decide.Unchanged {
			sides[decide.New] = sides[decide.Base] - loss
		}
		model[i] = simulatedCase{sides, map[int]float64{}, map[[2]int]float64{}}
	}
	passes := func(ask decide.Ask) bool {
		c := model[ask.Case]
		request := [2]int{int(ask.Side), ask.Variation}
		if w.kind == decide.Unchanged {
			request[0] = 0
		}
		if h.falls && ask.Case == 0 {
			return ask.Side == decide.Base || random.Float64() < h.to
		}
		luck := once(c.wording, ask.Variation, random) + 0.4*once(c.request, request, random)
		return c.ease[ask.Side]+luck+w.noise*random.NormFloat64() > 0
	}
	cases := make([]decide.Case, w.cases)
	var asks []decide.Ask
	for i := range cases {
		cases[i] = decide.Case{Kind: w.kind, Touched: h.falls && i == 0 || random.Float64() < w.touched}
		for range w.baseline {
			cases[i].Base.Add(passes(decide.Ask{Case: i, Side: decide.Base}))
		}
		asks = append(asks, decide.Ask{Case: i, Side: decide.New})
	}
	rule := decide.Rule{Margin: 0.1, Alpha: 0.05, Gate: true, Stored: w.baseline > 0, TouchesAll: w.otherModel}
	if w.design {
		rule = decide.Rule{Margin: 0.1, Alpha: 0.025}
	}
	for calls := len(asks); ; calls += len(asks) {
		for _, ask := range asks {
			cases[ask.Case].Add(ask, passes(ask))
		}
		verdict := rule.Next(cases)
		if verdict.Decision != "" {
			return verdict, calls
		}
		asks = verdict.Asks
	}
}

// figures are the shares of the decisions over many runs, and their mean calls.
type figures struct {
	share map[decide.Decision]float64
	calls float64
}

func (w world) simulate(h harm, runs int) figures {
	random := rand.New(rand.NewPCG(1, uint64(w.cases)))
	f := figures{share: map[decide.Decision]float64{}}
	for range runs {
		verdict, calls := w.run(h, random)
		f.share[verdict.Decision] += 1 / float64(runs)
		f.calls += float64(calls) / float64(runs)
	}
	return f
}
