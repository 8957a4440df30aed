package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Rate is the mean of the cases' rates with its 95% interval, from N trials of some cases.
type Rate struct {
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	N     int     `json:"n"`
	Cases int     `json:"cases"`
}

// Cell is one model with one variant at one tool count. A rate is nil where it applies to no trial.
type Cell struct {
	Arm
	// ToolCount is the largest number offered, where AllTools says that each case had its own.
	ToolCount int  `json:"tool_count"`
	AllTools  bool `json:"all_tools,omitzero"`
	Trials    int  `json:"trials"`
	Errors    int  `json:"errors"`
	// Refused is set where the server refused this count of a sweep for its size.
	Refused   bool  `json:"refused,omitzero"`
	Pass      *Rate `json:"pass"`
	Selection *Rate `json:"selection"`
	Valid     *Rate `json:"valid"`
	Arguments *Rate `json:"arguments"`
	Parallel  *Rate `json:"parallel"`
	Retrieved *Rate `json:"retrieved"`
	// WithCalls and NoCall are the pass rates of the cases that expect a call, and of those that expect none.
	WithCalls *Rate `json:"with_calls"`
	NoCall    *Rate `json:"no_call"`
	// PassK is the chance that all of K repeats pass.
	PassK *Rate `json:"pass_k"`
	K     int   `json:"k,omitzero"`
	// CallsMade is the share of the expected calls that were made, whatever their arguments.
	CallsMade *float64 `json:"calls_made"`
	// PromptTokens, CompletionTokens and Cost are means for one trial.
	PromptTokens     float64  `json:"prompt_tokens"`
	CompletionTokens float64  `json:"completion_tokens"`
	Cost             *float64 `json:"cost"`
	// CachedTokens and CacheWrittenTokens are parts of PromptTokens, and ReasoningTokens of CompletionTokens.
	CachedTokens       float64 `json:"cached_tokens"`
	CacheWrittenTokens float64 `json:"cache_written_tokens"`
	ReasoningTokens    float64 `json:"reasoning_tokens"`
	// CachedShare is the part of the prompt tokens that was read from a cache, where any was.
	CachedShare *float64 `json:"cached_share,omitzero"`
	// Draws counts the lists of tools that the rates rest on, where all cases shared them.
	Draws int `json:"draws,omitzero"`
	// Shown is the mean of the most definitions that the model had at once in a trial.
	Shown float64 `json:"shown"`
	// Distractors is set where every case was offered some.
	Distractors bool `json:"distractors,omitzero"`
	Mock        bool `json:"mock,omitzero"`

	// Searches is set where the arm's tools are behind a search.
	Searches bool `json:"-"`

	source *cell
}

// ShownDiffers reports whether a design or a search ever gave the model another number of tools than the count.
func (c *Cell) ShownDiffers() bool { return c.source.shownDiffers }

func (s *Summary) describe(a *arm, c *cell) Cell {
	expectsCall := func(each *runfile.Case) bool { return !each.NoCall }
	expectsNone := func(each *runfile.Case) bool { return each.NoCall }
	result := Cell{
		Arm:         a.Arm,
		ToolCount:   c.toolCount,
		AllTools:    c.level == 0,
		Trials:      c.trials,
		Errors:      c.errors,
		Refused:     s.run.refused(a, c),
		Pass:        s.rate(c, passScore, anyCase),
		Selection:   s.rate(c, selectionScore, anyCase),
		Valid:       s.rate(c, validScore, anyCase),
		Arguments:   s.rate(c, argumentsScore, anyCase),
		Parallel:    s.rate(c, parallelScore, anyCase),
		Retrieved:   s.rate(c, retrievedScore, anyCase),
		WithCalls:   s.rate(c, passScore, expectsCall),
		NoCall:      s.rate(c, passScore, expectsNone),
		CallsMade:   shareOf(c.made, c.expected),
		Distractors: s.hasDistractors(c),
		Draws:       len(s.drawsOf(c)),
		Mock:        a.mock,
		Searches:    a.searches,
		source:      c,
	}
	result.setPassK(s.tallies(c, passScore, anyCase), s.Header.Repeat)
	result.setMeans(a.prices)
	return result
}

func (c *Cell) setPassK(tallies []stats.Tally, k int) {
	if k < 2 {
		return
	}
	if all, _, defined := stats.PassK(tallies, k); defined {
		c.K = k
		c.PassK = &Rate{Rate: all.Value, Low: all.Low, High: all.High, N: c.Pass.N, Cases: c.Pass.Cases}
	}
}

func (c *Cell) setMeans(prices *runfile.Prices) {
	answered := float64(c.Trials - c.Errors)
	if answered == 0 {
		return
	}
	usage := c.source.usage
	c.PromptTokens = float64(usage.Prompt) / answered
	c.CompletionTokens = float64(usage.Completion) / answered
	c.CachedTokens = float64(usage.Cached) / answered
	c.CacheWrittenTokens = float64(usage.CacheWritten) / answered
	c.ReasoningTokens = float64(usage.Reasoning) / answered
	c.Shown = float64(c.source.shown) / answered
	if usage.Cached > 0 {
		c.CachedShare = shareOf(min(usage.Cached, usage.Prompt), usage.Prompt)
	}
	if prices != nil {
		c.Cost = new(prices.Cost(usage) / answered)
	}
}

func (s *Summary) hasDistractors(c *cell) bool {
	fillsCount := func(suite runfile.Suite) bool { return suite.OwnTools >= c.toolCount }
	return s.Header.Sweep && len(s.Header.Suites) > 0 && !slices.ContainsFunc(s.Header.Suites, fillsCount)
}

func anyCase(*runfile.Case) bool { return true }

// tallies returns a score for each wanted case to which it applies. A case that is off the curve
// is left out, or the counts would be measured on different cases.
func (s *Summary) tallies(c *cell, score int, wanted func(*runfile.Case) bool) []stats.Tally {
	var tallies []stats.Tally
	for _, each := range s.Cases {
		in := c.strata[each]
		if in != nil && !each.OffCurve && in.scores[score].repeats > 0 && wanted(each) {
			tallies = append(tallies, in.scores[score].wide())
		}
	}
	return tallies
}

func rateOf(tallies []stats.Tally) *Rate {
	if len(tallies) == 0 {
		return nil
	}
	interval, _ := stats.PassRate(tallies)
	rate := &Rate{Rate: interval.Value, Low: interval.Low, High: interval.High, Cases: len(tallies)}
	for _, t := range tallies {
		rate.N += t.Repeats
	}
	return rate
}

// shareOf is nil where there is no whole to have a share of.
func shareOf(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
