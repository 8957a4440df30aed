package compare

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Effect is what a change does to the pass rate and to what a case takes, over the cases that pair.
type Effect struct {
	Pairs int `json:"pairs"`
	// Pass is over all the wordings that were asked.
	Pass Difference `json:"pass"`
	// Broke counts the cases that did, which can make a Result worse whatever the others gained.
	Broke int `json:"broke,omitzero"`
	// Result is Better, Worse or NotShown. Asking in rounds gives Holds or Undecided in the place of the last.
	Result string `json:"result"`
	Base   Spend  `json:"base"`
	New    Spend  `json:"new"`
	Change Spend  `json:"change"`
}

// Spend is what one trial of a case takes, as a mean over cases. Cost is nil without prices.
type Spend struct {
	PromptTokens float64  `json:"prompt_tokens"`
	Requests     float64  `json:"requests"`
	LatencyMS    float64  `json:"latency_ms"`
	Cost         *float64 `json:"cost"`
}

func perTrial(in *tally.Stratum, total float64) float64 {
	return total / float64(in.Verdicts().Repeats)
}

// expense is the mean cost of a trial or, without prices, its tokens.
func expense(in *tally.Stratum, prices *runfile.Prices) float64 {
	usage := in.Totals.Usage
	if prices == nil {
		return perTrial(in, float64(usage.Prompt+usage.Completion))
	}
	return perTrial(in, prices.Cost(usage))
}

// meanSpend weighs each case alike, however many of its repeats have a verdict. There must be one.
func meanSpend(strata []*tally.Stratum, prices *runfile.Prices) Spend {
	var tokens, requests, microseconds, cost float64
	for _, in := range strata {
		tokens += perTrial(in, float64(in.Totals.Usage.Prompt))
		requests += perTrial(in, float64(in.Totals.Requests))
		microseconds += perTrial(in, float64(in.Totals.Microseconds))
		cost += expense(in, prices)
	}
	n := float64(len(strata))
	mean := Spend{PromptTokens: tokens / n, Requests: requests / n, LatencyMS: microseconds / n / 1000}
	if prices != nil {
		mean.Cost = new(cost / n)
	}
	return mean
}

func (s Spend) minus(other Spend) Spend {
	change := Spend{
		PromptTokens: s.PromptTokens - other.PromptTokens,
		Requests:     s.Requests - other.Requests,
		LatencyMS:    s.LatencyMS - other.LatencyMS,
	}
	if s.Cost != nil && other.Cost != nil {
		change.Cost = new(*s.Cost - *other.Cost)
	}
	return change
}

// effect returns nil where there is no pair.
func (j Result) effect() *Effect {
	if len(j.Pairs) == 0 {
		return nil
	}
	var before, after []*tally.Stratum
	for _, p := range j.Pairs {
		before = append(before, p.Base)
		after = append(after, p.New)
	}
	e := &Effect{
		Pairs:  len(j.Pairs),
		Pass:   j.PassChange(),
		Result: j.Outcome(),
		Broke:  len(j.Decision.Broken),
		Base:   meanSpend(before, j.Base.Prices),
		New:    meanSpend(after, j.New.Prices),
	}
	e.Change = e.New.minus(e.Base)
	return e
}

// adopt takes the result of asking in rounds, with the figures that it rests on.
func (e *Effect) adopt(d *runfile.Decision) {
	e.Result = d.Decision
	e.Broke = len(d.Broken)
	if d.Change != nil {
		e.Pass = *d.Change
	}
}
