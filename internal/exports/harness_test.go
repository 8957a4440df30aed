package exports_test

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/suites"
)

func _() {
	const _ wholeNumber = harness.AllTools
	const _ text = harness.Mock
	is[func(*harness.Options, ...*suites.Suite) (*harness.Plan, error)](harness.NewPlan)
	is[func(context.Context, *harness.Options, ...*suites.Suite) (*runfile.Run, error)](harness.Run)
}

func _(v *harness.Handler) {
	_ = (*func(context.Context, json.RawMessage) (any, error))(v)
}

func _(v *harness.Model) {
	is[*string](&v.Name)
	is[*string](&v.ID)
	is[*string](&v.BaseURL)
	is[*string](&v.APIKey)
	is[*http.Handler](&v.Handler)
	is[*string](&v.API)
	is[*bool](&v.Stream)
	is[*map[string]json.RawMessage](&v.Params)
	is[**runfile.Prices](&v.Prices)
	_ = harness.Model{
		Name: v.Name, ID: v.ID, BaseURL: v.BaseURL, APIKey: v.APIKey, Handler: v.Handler, API: v.API,
		Stream: v.Stream, Params: v.Params, Prices: v.Prices,
	}
}

func _(v *harness.Options) {
	is[*[]harness.Model](&v.Models)
	is[*[]harness.Variant](&v.Variants)
	is[*[]int](&v.Counts)
	is[*bool](&v.Sweep)
	is[*string](&v.Pick)
	is[*int](&v.Repeat)
	is[**int64](&v.Seed)
	is[*[]string](&v.Cases)
	is[*[]string](&v.Tags)
	is[*runfile.Shard](&v.Shard)
	is[*int](&v.Concurrency)
	is[*time.Duration](&v.Timeout)
	is[**int](&v.Retries)
	is[*float64](&v.RPM)
	is[*int](&v.MaxCalls)
	is[*float64](&v.MaxCost)
	is[*string](&v.Record)
	is[*[]string](&v.Replay)
	is[*bool](&v.Prune)
	is[*string](&v.BatchOut)
	is[*[]string](&v.BatchIn)
	is[*[]string](&v.Answers)
	is[*string](&v.Scoring)
	is[**harness.Registry](&v.Registry)
	is[func() error](v.Check)
	_ = harness.Options{
		Models: v.Models, Variants: v.Variants, Counts: v.Counts, Sweep: v.Sweep, Pick: v.Pick, Repeat: v.Repeat,
		Seed: v.Seed, Cases: v.Cases, Tags: v.Tags, Shard: v.Shard, Concurrency: v.Concurrency, Timeout: v.Timeout,
		Retries: v.Retries, RPM: v.RPM, MaxCalls: v.MaxCalls, MaxCost: v.MaxCost, Record: v.Record, Replay: v.Replay,
		Prune: v.Prune, BatchOut: v.BatchOut, BatchIn: v.BatchIn, Answers: v.Answers, Scoring: v.Scoring,
		Registry: v.Registry,
	}
}

func _(v *harness.Outcome) {
	is[*int](&v.Pruned)
	is[*map[string]int](&v.Batches)
	_ = harness.Outcome{Pruned: v.Pruned, Batches: v.Batches}
}

func _(v *harness.Plan) {
	is[**runfile.Header](&v.Header)
	is[func() int](v.Cases)
	is[func() error](v.Close)
	is[func(runfile.Sink) error](v.Describe)
	is[func() ([]runfile.Forecast, error)](v.Forecast)
	is[func(context.Context, runfile.Sink) (harness.Outcome, error)](v.Run)
	_ = harness.Plan{Header: v.Header}
}

func _(v *harness.Registry) {
	is[*time.Duration](&v.Timeout)
	is[*func(ctx context.Context, name string, arguments json.RawMessage) bool](&v.Approve)
	is[func(context.Context, string, string) string](v.Call)
	is[func(*suites.Tool, harness.Handler) error](v.Register)
	is[func(*suites.Tool, harness.Handler) error](v.RegisterWithSideEffects)
	is[func() []*suites.Tool](v.Tools)
	_ = harness.Registry{Timeout: v.Timeout, Approve: v.Approve}
}

func _(v *harness.StoppedError) {
	is[*error](&v.Cause)
	is[func() string](v.Error)
	is[func() error](v.Unwrap)
	_ = harness.StoppedError{Cause: v.Cause}
	_ = map[harness.StoppedError]bool{}
}

func _(v *harness.Variant) {
	is[*string](&v.Name)
	is[*[]*suites.Tool](&v.Tools)
	_ = harness.Variant{Name: v.Name, Tools: v.Tools}
}
