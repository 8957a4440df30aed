package reports

import (
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Arm is one model with one variant of the definitions.
type Arm struct {
	Model   string `json:"model"`
	Variant string `json:"variant"`
}

// String leaves out the variant where it is the base.
func (a Arm) String() string { return tally.Arm(a).String() }

// Rate is the mean of some cases' own rates, from 0 to 1.
type Rate struct {
	Rate float64 `json:"rate"`
	// Low and High bound its 95% interval, for prompts like these.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// N is the number of trials behind it, and Cases the number of cases.
	N     int `json:"n"`
	Cases int `json:"cases"`
}

// Cell is one model with one variant at one tool count. A rate is nil where it applies to no trial.
type Cell struct {
	Arm
	// ToolCount is the largest number offered, where AllTools says that each case had its own.
	ToolCount int  `json:"tool_count"`
	AllTools  bool `json:"all_tools,omitzero"`
	// Trials includes the Errors, which have no verdict and are in no rate.
	Trials int `json:"trials"`
	Errors int `json:"errors"`
	// Refused is set where the server refused this count of a sweep for its size.
	Refused bool `json:"refused,omitzero"`
	// Pass is the pass rate. The five after it are the scores that docs/reference/scores.md explains.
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
	// PromptTokens, CompletionTokens and Cost are means for one trial. Cost is nil without prices.
	PromptTokens     float64  `json:"prompt_tokens"`
	CompletionTokens float64  `json:"completion_tokens"`
	Cost             *float64 `json:"cost"`
	// CachedTokens and CacheWrittenTokens are parts of PromptTokens, and ReasoningTokens of CompletionTokens.
	CachedTokens       float64 `json:"cached_tokens"`
	CacheWrittenTokens float64 `json:"cache_written_tokens"`
	ReasoningTokens    float64 `json:"reasoning_tokens"`
	// CachedShare is the part of the prompt tokens that was read from a cache, or nil where none was.
	CachedShare *float64 `json:"cached_share,omitzero"`
	// Draws counts the lists of tools that the rates rest on, in a sweep whose cases share them. Else it is 0.
	Draws int `json:"draws,omitzero"`
	// Shown is the mean of the most definitions that the model had at once in a trial.
	Shown float64 `json:"shown"`
	// Distractors is set where every case was offered some.
	Distractors bool `json:"distractors,omitzero"`
	// Mock is set where the built-in mock answered, and no real model.
	Mock bool `json:"mock,omitzero"`
}

func cellOf(c rates.Cell) Cell {
	return Cell{
		Arm:                Arm(c.Arm),
		ToolCount:          c.ToolCount,
		AllTools:           c.AllTools,
		Trials:             c.Trials,
		Errors:             c.Errors,
		Refused:            c.Refused,
		Pass:               (*Rate)(c.Pass),
		Selection:          (*Rate)(c.Selection),
		Valid:              (*Rate)(c.Valid),
		Arguments:          (*Rate)(c.Arguments),
		Parallel:           (*Rate)(c.Parallel),
		Retrieved:          (*Rate)(c.Retrieved),
		WithCalls:          (*Rate)(c.WithCalls),
		NoCall:             (*Rate)(c.NoCall),
		PassK:              (*Rate)(c.PassK),
		K:                  c.K,
		CallsMade:          c.CallsMade,
		PromptTokens:       c.PromptTokens,
		CompletionTokens:   c.CompletionTokens,
		Cost:               c.Cost,
		CachedTokens:       c.CachedTokens,
		CacheWrittenTokens: c.CacheWrittenTokens,
		ReasoningTokens:    c.ReasoningTokens,
		CachedShare:        c.CachedShare,
		Draws:              c.Draws,
		Shown:              c.Shown,
		Distractors:        c.Distractors,
		Mock:               c.Mock,
	}
}
