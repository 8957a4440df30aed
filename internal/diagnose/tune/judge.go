package tune

import (
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/sequential"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

const (
	// mostRepeats ends the rounds: a gain that needs more to show is too small to pay for.
	mostRepeats = 8
	// mostChecks is how many trials, for each held-out case, may go to the suspects between the rounds.
	mostChecks = 8
)

// rule has a wide margin, since nothing but a gain is accepted: holding only says when to stop asking.
var rule = sequential.Rule{Margin: 0.2, Alpha: 0.05, MostRepeats: mostRepeats}

// Any change of words tips a few cases either way, and repeats only confirm that. So a gain must also have a breadth.
const (
	// leastBreadth is that of two cases mended and none broken.
	leastBreadth = 1.4
	// steadyBreadth is the 5% point, for where it is the only test. Three mended and none broken reach it.
	steadyBreadth = 1.645
)

// judgement is what the held-out cases say.
type judgement struct {
	decision sequential.Decision
	// repeats is how often each was asked on each side.
	repeats int
}

// judge asks the held-out cases in rounds, until they decide.
func (t *Tuning) judge(before, after *side) (judgement, error) {
	j := judgement{decision: sequential.Undecided, repeats: t.repeat}
	cases := make([]sequential.Case, len(t.HeldOut))
	checksLeft := mostChecks * len(cases)
	for checksLeft >= 0 {
		if err := t.askUpTo(j.repeats, t.HeldOut, after, before); err != nil {
			return j, err
		}
		pairs := paired(t.HeldOut, j.repeats, before, after)
		if t.steady() {
			j.decision = decideOnce(pairs)
			break
		}
		for i, pair := range pairs {
			cases[i].Pair = pair
		}
		step := rule.Next(cases, min(j.repeats, mostRepeats))
		if step.Decision != "" {
			j.decision = step.Decision
			break
		}
		j.repeats = max(j.repeats, step.Repeats)
		for _, check := range step.Checks {
			checksLeft -= check.Base + check.New
		}
		if checksLeft < 0 {
			break
		}
		if err := t.check(step.Checks, cases, before, after); err != nil {
			return j, err
		}
	}
	return j, nil
}

// check adds to the cases the fresh outcomes that the rule asks for.
func (t *Tuning) check(checks []sequential.Check, cases []sequential.Case, before, after *side) error {
	var jobs []plan.Job
	var outcomes []*[]bool
	add := func(s *side, place, times int, into *[]bool) {
		for repeat := range times {
			jobs = append(jobs, s.job(t.HeldOut[place], len(*into)+repeat))
			outcomes = append(outcomes, into)
		}
	}
	for _, check := range checks {
		add(before, check.Case, check.Base, &cases[check.Case].FreshBase)
	}
	for _, check := range checks {
		add(after, check.Case, check.New, &cases[check.Case].FreshNew)
	}
	trials, err := t.try(jobs)
	for i, trial := range trials {
		*outcomes[i] = append(*outcomes[i], passed(trial))
	}
	return err
}

// decideOnce is for a model whose further rounds would only repeat the first.
func decideOnce(pairs []stats.Pair) sequential.Decision {
	switch b := breadth(pairs); {
	case b >= steadyBreadth:
		return sequential.Better
	case b <= -steadyBreadth:
		return sequential.Worse
	}
	return sequential.Undecided
}

// breadth is the summed change in standard errors, were each case as likely to have moved the other way.
func breadth(pairs []stats.Pair) float64 {
	var sum, squares float64
	for _, pair := range pairs {
		sum += pair.Change()
		squares += pair.Change() * pair.Change()
	}
	if squares == 0 {
		return 0
	}
	return sum / math.Sqrt(squares)
}

// moved counts the cases that pass more often than they did, and those that pass less.
func moved(pairs []stats.Pair) (gained, lost int) {
	for _, pair := range pairs {
		if pair.Change() > 0 {
			gained++
		} else if pair.Change() < 0 {
			lost++
		}
	}
	return gained, lost
}

// gainP is the gate's test over the whole suite, turned round.
func gainP(pairs []stats.Pair) float64 {
	turned := slices.Clone(pairs)
	for i, pair := range pairs {
		turned[i] = stats.Pair{Base: pair.New, New: pair.Base}
	}
	return stats.Gate(turned, rule.Alpha).Suite
}
