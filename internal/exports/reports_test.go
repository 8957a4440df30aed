package exports_test

import (
	"io"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports"
)

func _() {
	const _ reports.Format = reports.CSV
	is[func(*runfile.Case, *runfile.Trial) string](reports.Explain)
	const _ text = reports.Failed
	is[func(string) (reports.Format, error)](reports.FormatOf)
	const _ reports.Format = reports.GitHub
	const _ reports.Format = reports.HTML
	const _ text = reports.Incomplete
	const _ reports.Format = reports.JSON
	const _ reports.Format = reports.JUnit
	const _ reports.Format = reports.Markdown
	const _ text = reports.Measured
	is[func(*runfile.Run) (*reports.Results, error)](reports.Of)
	is[func(string) (reports.Format, error)](reports.ParseFormat)
	const _ text = reports.Passed
	is[func(...string) (*reports.Results, error)](reports.Read)
	const _ reports.Format = reports.Text
	is[func(io.Writer, []runfile.Forecast, reports.Format) error](reports.WriteForecast)
}

func _(v *reports.Cell) {
	_ = v.Arm
	is[*string](&v.Arm.Model)
	is[*string](&v.Arm.Variant)
	is[func() string](v.Arm.String)
	is[*string](&v.Model)
	is[*string](&v.Variant)
	is[*int](&v.ToolCount)
	is[*bool](&v.AllTools)
	is[*int](&v.Trials)
	is[*int](&v.Errors)
	is[*bool](&v.Refused)
	is[**reports.Rate](&v.Pass)
	is[**reports.Rate](&v.Selection)
	is[**reports.Rate](&v.Valid)
	is[**reports.Rate](&v.Arguments)
	is[**reports.Rate](&v.Parallel)
	is[**reports.Rate](&v.WithCalls)
	is[**reports.Rate](&v.NoCall)
	is[**reports.Rate](&v.PassK)
	is[*int](&v.K)
	is[**float64](&v.CallsMade)
	is[*float64](&v.PromptTokens)
	is[*float64](&v.CompletionTokens)
	is[**float64](&v.Cost)
	is[*bool](&v.Distractors)
	is[*bool](&v.Mock)
	is[func() string](value[reports.Cell]().String)
	_ = reports.Cell{
		Arm: v.Arm, ToolCount: v.ToolCount, AllTools: v.AllTools, Trials: v.Trials, Errors: v.Errors,
		Refused: v.Refused, Pass: v.Pass, Selection: v.Selection, Valid: v.Valid, Arguments: v.Arguments,
		Parallel: v.Parallel, WithCalls: v.WithCalls, NoCall: v.NoCall, PassK: v.PassK, K: v.K,
		CallsMade: v.CallsMade, PromptTokens: v.PromptTokens, CompletionTokens: v.CompletionTokens, Cost: v.Cost,
		Distractors: v.Distractors, Mock: v.Mock,
	}
	_ = map[reports.Cell]bool{}
}

func _(v *reports.Format) {
	_ = (*string)(v)
}

func _(v *reports.Options) {
	is[**float64](&v.MinPass)
	is[**reports.Results](&v.Baseline)
	is[*float64](&v.Margin)
	is[*bool](&v.OneShard)
	is[*bool](&v.Verbose)
	is[func() error](v.Check)
	_ = reports.Options{
		MinPass: v.MinPass, Baseline: v.Baseline, Margin: v.Margin, OneShard: v.OneShard, Verbose: v.Verbose,
	}
	_ = map[reports.Options]bool{}
}

func _(v *reports.Rate) {
	is[*float64](&v.Rate)
	is[*float64](&v.Low)
	is[*float64](&v.High)
	is[*int](&v.N)
	is[*int](&v.Cases)
	_ = reports.Rate{Rate: v.Rate, Low: v.Low, High: v.High, N: v.N, Cases: v.Cases}
	_ = map[reports.Rate]bool{}
}

func _(v *reports.Report) {
	is[*reports.Verdict](&v.Verdict)
	is[*[]reports.Cell](&v.Cells)
	is[func() *reports.Report](v.Colored)
	is[func() string](v.String)
	is[func(io.Writer, reports.Format) error](v.Write)
	_ = reports.Report{Verdict: v.Verdict, Cells: v.Cells}
}

func _(v *reports.Results) {
	is[func(runfile.Line) error](v.Add)
	is[func() *runfile.Header](v.Header)
	is[func(*reports.Options) (*reports.Report, error)](v.Report)
}

func _(v *reports.Verdict) {
	is[*string](&v.Status)
	is[*[]string](&v.Reasons)
	is[*bool](&v.Partial)
	is[*bool](&v.GateFailed)
	_ = reports.Verdict{Status: v.Status, Reasons: v.Reasons, Partial: v.Partial, GateFailed: v.GateFailed}
}
