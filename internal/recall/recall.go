// Package recall measures how often a search finds the tools that cases need, with no model.
package recall

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// Options say what to measure.
type Options struct {
	// By names the retrievers, and Tops the numbers of tools that a search gives. Each needs at least one.
	By   []string
	Tops []int
	// Distractors adds each suite's distractors to its catalog.
	Distractors bool
}

// Result is what was measured, and what was not.
type Result struct {
	Recall []Rate `json:"recall"`
	// Missed holds what was not found at the largest top.
	Missed []Miss  `json:"missed"`
	Errors []Error `json:"errors"`
	// Cases counts those selected. Unmeasured names those among them that need no tool from a search.
	Cases      int        `json:"cases"`
	Unmeasured []CaseName `json:"not_measured"`
	// Tools is the size of the largest catalog.
	Tools int `json:"tools"`

	options       Options
	severalSuites bool
	fewestTools   int
}

// CaseName says which case is meant.
type CaseName struct {
	Case  string `json:"case"`
	Suite string `json:"suite"`
}

// Rate is the share of N cases that had all their tools found, with its 95% interval. It is nil where N is 0.
type Rate struct {
	By     string   `json:"by"`
	Top    int      `json:"top"`
	Rate   *float64 `json:"rate"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	N      int      `json:"n"`
	Errors int      `json:"errors"`
}

// Error is a case whose search failed. It is in no rate.
type Error struct {
	CaseName
	By      string `json:"by"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Measure searches with each case's user messages. Finds accumulate along a conversation, as they do in a run.
func Measure(ctx context.Context, e *engine.Engine, cases []*plan.Case, options Options) (*Result, error) {
	options.Tops = slices.Compact(slices.Sorted(slices.Values(options.Tops)))
	r := &Result{Cases: len(cases), options: options, Missed: []Miss{}, Errors: []Error{}, Unmeasured: []CaseName{}}
	subjects := r.choose(cases)
	if len(subjects) == 0 {
		return nil, errors.New("no selected case needs a tool to be found, so there is no recall to measure")
	}
	var searchers []*searcher
	analyzer := new(words.Analyzer)
	for _, by := range options.By {
		retriever, err := e.Retrievers.Named(by)
		if err != nil {
			return nil, err
		}
		searchers = append(searchers, &searcher{by, retriever, r.top(), analyzer})
	}
	for _, s := range searchers {
		if err := e.Retrievers.Prepare(ctx, s.by, queriesOf(subjects)); err != nil {
			return nil, err
		}
		outcomes := make([]outcome, len(subjects))
		err := e.Each(len(subjects), func(_ context.Context, i int) (err error) {
			outcomes[i], err = s.try(ctx, subjects[i])
			return err
		})
		if err != nil {
			return nil, err
		}
		r.add(s.by, outcomes)
	}
	return r, nil
}

func (r *Result) top() int { return slices.Max(r.options.Tops) }

// choose returns the cases that can be measured, and notes the others.
func (r *Result) choose(cases []*plan.Case) []*subject {
	var subjects []*subject
	lists := catalogs{}
	for _, c := range cases {
		r.severalSuites = r.severalSuites || c.Suite != cases[0].Suite
		s := newSubject(c, lists.of(c, r.options.Distractors))
		if len(s.turns) == 0 {
			r.Unmeasured = append(r.Unmeasured, s.name)
			continue
		}
		r.Tools = max(r.Tools, len(s.catalog.searched))
		if len(subjects) == 0 || len(s.catalog.searched) < r.fewestTools {
			r.fewestTools = len(s.catalog.searched)
		}
		subjects = append(subjects, s)
	}
	return subjects
}

func (r *Result) add(by string, outcomes []outcome) {
	var depths []int
	for _, o := range outcomes {
		if o.failure != nil {
			r.Errors = append(r.Errors, *o.failure)
			continue
		}
		depths = append(depths, o.depth)
		r.Missed = append(r.Missed, o.missed...)
	}
	for _, top := range r.options.Tops {
		rate := Rate{By: by, Top: top, N: len(depths), Errors: len(outcomes) - len(depths)}
		tallies := make([]stats.Tally, len(depths))
		for i, depth := range depths {
			tallies[i].Add(depth != never && depth <= top)
		}
		if rate.N > 0 {
			interval, _ := stats.PassRate(tallies)
			rate.Rate = &interval.Value
			rate.Low = &interval.Low
			rate.High = &interval.High
		}
		r.Recall = append(r.Recall, rate)
	}
}

// Below returns the rates at the largest top that are under a floor.
func (r *Result) Below(floor float64) []Rate {
	return slices.DeleteFunc(slices.Clone(r.Recall), func(rate Rate) bool {
		return rate.Top != r.top() || rate.Rate == nil || *rate.Rate >= floor
	})
}
