package rates

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Cell is one model with one variant at one tool count. A rate is nil where it applies to no trial.
type Cell struct {
	tally.Arm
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

	Tallies *tally.Cell `json:"-"`
}

// OfCell describes a cell.
func OfCell(c *tally.Cell) Cell {
	a := c.Series
	expectsCall := func(each *runfile.Case) bool { return !each.NoCall }
	expectsNone := func(each *runfile.Case) bool { return each.NoCall }
	result := Cell{
		Arm:         a.Arm,
		ToolCount:   c.ToolCount,
		AllTools:    c.Level == 0,
		Trials:      c.Trials,
		Errors:      c.Errors,
		Refused:     c.Refused(),
		Pass:        scoreOf(c, tally.Pass, anyCase),
		Selection:   scoreOf(c, tally.Selection, anyCase),
		Valid:       scoreOf(c, tally.Valid, anyCase),
		Arguments:   scoreOf(c, tally.Arguments, anyCase),
		Parallel:    scoreOf(c, tally.Parallel, anyCase),
		Retrieved:   scoreOf(c, tally.Retrieved, anyCase),
		WithCalls:   scoreOf(c, tally.Pass, expectsCall),
		NoCall:      scoreOf(c, tally.Pass, expectsNone),
		CallsMade:   Share(c.Made, c.Expected),
		Distractors: hasDistractors(c),
		Draws:       len(Draws(c)),
		Mock:        a.Mock,
		Tallies:     c,
	}
	result.setPassK(talliesOf(c, tally.Pass, anyCase), a.Run.Repeats())
	result.setMeans(a.Prices)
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
	usage := c.Tallies.Usage
	c.PromptTokens = float64(usage.Prompt) / answered
	c.CompletionTokens = float64(usage.Completion) / answered
	c.CachedTokens = float64(usage.Cached) / answered
	c.CacheWrittenTokens = float64(usage.CacheWritten) / answered
	c.ReasoningTokens = float64(usage.Reasoning) / answered
	c.Shown = float64(c.Tallies.Shown) / answered
	if usage.Cached > 0 {
		c.CachedShare = Share(min(usage.Cached, usage.Prompt), usage.Prompt)
	}
	if prices != nil {
		c.Cost = new(prices.Cost(usage) / answered)
	}
}

func hasDistractors(c *tally.Cell) bool {
	h := c.Series.Run.Header
	fillsCount := func(suite runfile.Suite) bool { return suite.OwnTools >= c.ToolCount }
	return h.Sweep && len(h.Suites) > 0 && !slices.ContainsFunc(h.Suites, fillsCount)
}

// Retrieval parts a cell's trials that needed a tool from behind a search by whether the model ever had it.
type Retrieval struct {
	tally.Arm
	ToolCount int `json:"tool_count"`
	// Trials is Found and NotRetrieved together. Passed counts those of Found that passed.
	Trials       int `json:"trials"`
	Found        int `json:"found"`
	Passed       int `json:"passed"`
	NotRetrieved int `json:"not_retrieved"`
}

// RetrievalOf has no Trials where the cell's tools are not behind a search.
func RetrievalOf(c *tally.Cell) Retrieval {
	found := c.WhenFound
	return Retrieval{
		Arm:          c.Series.Arm,
		ToolCount:    c.ToolCount,
		Trials:       found.Repeats + c.Missed,
		Found:        found.Repeats,
		Passed:       found.Passes,
		NotRetrieved: c.Missed,
	}
}

// Timing is how long the trials of the cell at the same index took, in milliseconds.
type Timing struct {
	tally.Arm
	ToolCount int     `json:"tool_count"`
	Median    float64 `json:"latency_p50_ms"`
	P95       float64 `json:"latency_p95_ms"`
	FirstCall float64 `json:"first_call_p50_ms,omitzero"`
}

// TimingOf is zero where no trial was answered.
func TimingOf(c *tally.Cell) Timing {
	return Timing{
		Arm:       c.Series.Arm,
		ToolCount: c.ToolCount,
		Median:    quantile(c.Latencies, 0.5),
		P95:       quantile(c.Latencies, 0.95),
		FirstCall: quantile(c.FirstCalls, 0.5),
	}
}

func quantile(times []float32, p float64) float64 {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	sorted := make([]float64, len(times))
	for i, ms := range times {
		// Whole microseconds hide the stray digits of a widened float32.
		sorted[i] = float64(int64(ms*1000+0.5)) / 1000
	}
	return stat.Quantile(p, stat.Empirical, sorted, nil)
}
