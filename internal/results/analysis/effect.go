package analysis

import (
	"fmt"
	"math"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// NotShown is the result of a change that the cases cannot tell from noise.
const NotShown = "not shown"

// Effect is what a change does to the pass rate and to what a case takes, over the cases that pair.
type Effect struct {
	Pairs int `json:"pairs"`
	// Pass is over all the wordings that were asked.
	Pass Difference `json:"pass"`
	// Broke counts the cases that did, which can make a Result worse whatever the others gained.
	Broke int `json:"broke,omitzero"`
	// Result is Better, Worse or NotShown. Asking in rounds gives Holds or LeftOpen in the place of the last.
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

// spent sums what the trials with a verdict took. Whole numbers give the same sum in any order.
type spent struct {
	usage        runfile.Usage
	requests     int
	microseconds int64
}

func (s *spent) add(t *runfile.Trial) {
	s.usage = s.usage.Plus(t.Usage)
	s.requests += len(t.Replies)
	s.microseconds += int64(math.Round(t.LatencyMS * 1000))
}

func (s *stratum) perTrial(total float64) float64 {
	return total / float64(s.scores[passScore].repeats)
}

// expense is the mean cost of a trial or, without prices, its tokens.
func (s *stratum) expense(prices *runfile.Prices) float64 {
	if prices == nil {
		return s.perTrial(float64(s.spent.usage.Prompt + s.spent.usage.Completion))
	}
	return s.perTrial(prices.Cost(s.spent.usage))
}

// meanSpend weighs each case alike, however many of its repeats have a verdict. There must be one.
func meanSpend(strata []*stratum, prices *runfile.Prices) Spend {
	var tokens, requests, microseconds, expense float64
	for _, in := range strata {
		tokens += in.perTrial(float64(in.spent.usage.Prompt))
		requests += in.perTrial(float64(in.spent.requests))
		microseconds += in.perTrial(float64(in.spent.microseconds))
		expense += in.expense(prices)
	}
	n := float64(len(strata))
	mean := Spend{PromptTokens: tokens / n, Requests: requests / n, LatencyMS: microseconds / n / 1000}
	if prices != nil {
		mean.Cost = new(expense / n)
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
func (j judged) effect() *Effect {
	if len(j.pairs) == 0 {
		return nil
	}
	var before, after []*stratum
	for _, p := range j.pairs {
		before = append(before, p.base)
		after = append(after, p.new)
	}
	e := &Effect{
		Pairs:  len(j.pairs),
		Pass:   j.difference(pairedTallies(j.pairs, passScore)),
		Result: j.result(),
		Broke:  len(j.decision.Broken),
		Base:   meanSpend(before, j.base.prices),
		New:    meanSpend(after, j.new.prices),
	}
	e.Change = e.New.minus(e.Base)
	return e
}

// adopt takes the result of asking in rounds, with the figures that it rests on.
func (e *Effect) adopt(d *runfile.Decision) {
	e.Result = d.Decision
	e.Broke = len(d.Broken)
	if d.Change != nil {
		e.Pass = Difference(*d.Change)
	}
}

// ResultWords is the Result, with its grounds where the change beside it does not show them.
func (e *Effect) ResultWords() string {
	if e.Broke > 0 && e.Pass.High >= 0 {
		return fmt.Sprintf("%s (%d broke)", e.Result, e.Broke)
	}
	return e.Result
}
