package exports_test

import (
	"encoding/json"
	"io"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

func _() {
	const _ text = runfile.BaseVariant
	const _ runfile.FaultKind = runfile.CallInText
	const _ runfile.FaultKind = runfile.EmptyReply
	const _ runfile.Status = runfile.Error
	const _ runfile.FaultKind = runfile.ExtraCall
	const _ runfile.Status = runfile.Fail
	const _ runfile.FaultKind = runfile.ForbiddenCall
	is[func(...string) (*runfile.Run, error)](runfile.Load)
	const _ runfile.FaultKind = runfile.MalformedJSON
	const _ runfile.FaultKind = runfile.MissingCall
	const _ runfile.Status = runfile.Pass
	is[func(string, runfile.Sink) error](runfile.Read)
	const _ runfile.FaultKind = runfile.Refusal
	const _ runfile.FaultKind = runfile.RejectedCall
	const _ runfile.FaultKind = runfile.SchemaViolation
	const _ runfile.FaultKind = runfile.SerialCalls
	const _ runfile.FaultKind = runfile.TooManyRounds
	const _ runfile.FaultKind = runfile.ToolChoiceIgnored
	const _ runfile.FaultKind = runfile.Truncated
	const _ runfile.FaultKind = runfile.UnknownArgument
	const _ runfile.FaultKind = runfile.UnknownTool
	const _ wholeNumber = runfile.Version
	is[func(io.Writer) runfile.Sink](runfile.Writer)
	const _ runfile.FaultKind = runfile.WrongArgument
	const _ runfile.FaultKind = runfile.WrongOutput
	const _ runfile.FaultKind = runfile.WrongReply
	const _ runfile.FaultKind = runfile.WrongTool
}

func _(v *runfile.Call) {
	is[*string](&v.Name)
	is[*string](&v.Arguments)
	is[*int](&v.Reply)
	is[**string](&v.Result)
	is[**float64](&v.DurationMS)
	is[*bool](&v.Ignored)
	_ = runfile.Call{
		Name: v.Name, Arguments: v.Arguments, Reply: v.Reply, Result: v.Result, DurationMS: v.DurationMS,
		Ignored: v.Ignored,
	}
	_ = map[runfile.Call]bool{}
}

func _(v *runfile.Case) {
	is[*int](&v.Index)
	is[*string](&v.Suite)
	is[*string](&v.ID)
	is[*string](&v.File)
	is[*int](&v.Line)
	is[*[]string](&v.Tags)
	is[*string](&v.Hash)
	is[*string](&v.System)
	is[*[]json.RawMessage](&v.History)
	is[*string](&v.Prompt)
	is[*[]runfile.Step](&v.Steps)
	is[*bool](&v.NoCall)
	is[*[]int](&v.Needs)
	_ = runfile.Case{
		Index: v.Index, Suite: v.Suite, ID: v.ID, File: v.File, Line: v.Line, Tags: v.Tags, Hash: v.Hash,
		System: v.System, History: v.History, Prompt: v.Prompt, Steps: v.Steps, NoCall: v.NoCall, Needs: v.Needs,
	}
}

func _(v *runfile.End) {
	is[*int](&v.Trials)
	is[*string](&v.Stopped)
	_ = runfile.End{Trials: v.Trials, Stopped: v.Stopped}
	_ = map[runfile.End]bool{}
}

func _(v *runfile.Fault) {
	is[*runfile.FaultKind](&v.Kind)
	is[*string](&v.Tool)
	is[*string](&v.Path)
	is[*string](&v.Want)
	is[*string](&v.Got)
	is[*string](&v.Message)
	is[*int](&v.Step)
	_ = runfile.Fault{
		Kind: v.Kind, Tool: v.Tool, Path: v.Path, Want: v.Want, Got: v.Got, Message: v.Message, Step: v.Step,
	}
	_ = map[runfile.Fault]bool{}
}

func _(v *runfile.FaultKind) {
	_ = (*string)(v)
}

func _(v *runfile.Floor) {
	is[*string](&v.Score)
	is[*string](&v.Tag)
	is[*float64](&v.Rate)
	_ = runfile.Floor{Score: v.Score, Tag: v.Tag, Rate: v.Rate}
	_ = map[runfile.Floor]bool{}
}

func _(v *runfile.Forecast) {
	is[*string](&v.Model)
	is[*string](&v.Variant)
	is[*int](&v.ToolCount)
	is[*int](&v.Trials)
	is[*int](&v.Requests)
	is[*runfile.Usage](&v.Usage)
	is[**float64](&v.Cost)
	is[func(int, runfile.Usage, *runfile.Prices)](v.Add)
	_ = runfile.Forecast{
		Model: v.Model, Variant: v.Variant, ToolCount: v.ToolCount, Trials: v.Trials, Requests: v.Requests,
		Usage: v.Usage, Cost: v.Cost,
	}
	_ = map[runfile.Forecast]bool{}
}

func _(v *runfile.Header) {
	is[*int](&v.Version)
	is[*time.Time](&v.Started)
	is[*string](&v.Fingerprint)
	is[*bool](&v.Sweep)
	is[*[]int](&v.Counts)
	is[*int](&v.All)
	is[*string](&v.Pick)
	is[*int64](&v.Seed)
	is[*int](&v.Repeat)
	is[*string](&v.Scoring)
	is[*[]runfile.Model](&v.Models)
	is[*[]string](&v.Variants)
	is[*[]runfile.Suite](&v.Suites)
	is[*runfile.Shard](&v.Shard)
	is[*int](&v.Planned)
	is[*[]string](&v.LeftOut)
	is[**float64](&v.MinPass)
	is[*bool](&v.AwaitsBaseline)
	is[*[]string](&v.Command)
	_ = runfile.Header{
		Version: v.Version, Started: v.Started, Fingerprint: v.Fingerprint, Sweep: v.Sweep, Counts: v.Counts,
		All: v.All, Pick: v.Pick, Seed: v.Seed, Repeat: v.Repeat, Scoring: v.Scoring, Models: v.Models,
		Variants: v.Variants, Suites: v.Suites, Shard: v.Shard, Planned: v.Planned, LeftOut: v.LeftOut,
		MinPass: v.MinPass, AwaitsBaseline: v.AwaitsBaseline, Command: v.Command,
	}
}

var _ runfile.Line

func _(v *runfile.Model) {
	is[*string](&v.Name)
	is[*string](&v.ID)
	is[*string](&v.API)
	is[*bool](&v.Stream)
	is[*map[string]json.RawMessage](&v.Params)
	is[**runfile.Prices](&v.Prices)
	_ = runfile.Model{Name: v.Name, ID: v.ID, API: v.API, Stream: v.Stream, Params: v.Params, Prices: v.Prices}
}

func _(v *runfile.Prices) {
	is[*float64](&v.Input)
	is[*float64](&v.CachedInput)
	is[*float64](&v.Output)
	is[func(runfile.Usage) float64](value[runfile.Prices]().Cost)
	_ = runfile.Prices{Input: v.Input, CachedInput: v.CachedInput, Output: v.Output}
	_ = map[runfile.Prices]bool{}
}

func _(v *runfile.Problem) {
	is[*string](&v.Kind)
	is[*string](&v.Message)
	_ = runfile.Problem{Kind: v.Kind, Message: v.Message}
	_ = map[runfile.Problem]bool{}
}

func _(v *runfile.Reply) {
	is[*string](&v.ID)
	is[*int](&v.Step)
	is[*string](&v.Text)
	_ = runfile.Reply{ID: v.ID, Step: v.Step, Text: v.Text}
	_ = map[runfile.Reply]bool{}
}

func _(v *runfile.Run) {
	is[*[]*runfile.Trial](&v.Trials)
	is[func(runfile.Line) error](v.Add)
	is[func(runfile.Sink) error](v.Send)
	_ = runfile.Run{Trials: v.Trials}
}

func _(v *runfile.Scores) {
	is[**bool](&v.Selection)
	is[**bool](&v.Valid)
	is[**bool](&v.Arguments)
	is[**bool](&v.Parallel)
	_ = runfile.Scores{Selection: v.Selection, Valid: v.Valid, Arguments: v.Arguments, Parallel: v.Parallel}
	_ = map[runfile.Scores]bool{}
}

func _(v *runfile.Shard) {
	is[*int](&v.Index)
	is[*int](&v.Of)
	_ = runfile.Shard{Index: v.Index, Of: v.Of}
	_ = map[runfile.Shard]bool{}
}

func _(v *runfile.Sink) {
	_ = (*func(runfile.Line) error)(v)
}

func _(v *runfile.Status) {
	_ = (*string)(v)
}

func _(v *runfile.Step) {
	is[*string](&v.User)
	is[*string](&v.Want)
	_ = runfile.Step{User: v.User, Want: v.Want}
	_ = map[runfile.Step]bool{}
}

func _(v *runfile.Suite) {
	is[*string](&v.Name)
	is[*string](&v.File)
	is[*int](&v.OwnTools)
	is[*string](&v.Distractors)
	is[*[]runfile.Floor](&v.Require)
	_ = runfile.Suite{
		Name: v.Name, File: v.File, OwnTools: v.OwnTools, Distractors: v.Distractors, Require: v.Require,
	}
}

func _(v *runfile.Tool) {
	is[*int](&v.Index)
	is[*string](&v.Name)
	is[*string](&v.Variant)
	is[*json.RawMessage](&v.Definition)
	_ = runfile.Tool{Index: v.Index, Name: v.Name, Variant: v.Variant, Definition: v.Definition}
}

func _(v *runfile.Trial) {
	is[*string](&v.Suite)
	is[*string](&v.Case)
	is[*string](&v.Model)
	is[*string](&v.Variant)
	is[*int](&v.ToolCount)
	is[*bool](&v.AllTools)
	is[*int](&v.Repeat)
	is[*runfile.Status](&v.Status)
	is[*runfile.Scores](&v.Scores)
	is[**bool](&v.Selection)
	is[**bool](&v.Valid)
	is[**bool](&v.Arguments)
	is[**bool](&v.Parallel)
	is[*[]runfile.Call](&v.Calls)
	is[*[]runfile.Fault](&v.Faults)
	is[**runfile.Problem](&v.Error)
	is[*[]string](&v.Expected)
	is[*[]int](&v.Tools)
	is[*[]runfile.Reply](&v.Replies)
	is[*runfile.Usage](&v.Usage)
	is[*float64](&v.LatencyMS)
	is[*float64](&v.FirstCallMS)
	is[*int](&v.Retries)
	is[*[]string](&v.Repairs)
	is[*bool](&v.Imported)
	is[*bool](&v.Mock)
	_ = runfile.Trial{
		Suite: v.Suite, Case: v.Case, Model: v.Model, Variant: v.Variant, ToolCount: v.ToolCount,
		AllTools: v.AllTools, Repeat: v.Repeat, Status: v.Status, Scores: v.Scores, Calls: v.Calls, Faults: v.Faults,
		Error: v.Error, Expected: v.Expected, Tools: v.Tools, Replies: v.Replies, Usage: v.Usage,
		LatencyMS: v.LatencyMS, FirstCallMS: v.FirstCallMS, Retries: v.Retries, Repairs: v.Repairs,
		Imported: v.Imported, Mock: v.Mock,
	}
}

func _(v *runfile.Usage) {
	is[*int](&v.Prompt)
	is[*int](&v.Completion)
	is[*int](&v.Cached)
	is[*int](&v.Reasoning)
	is[func(runfile.Usage) runfile.Usage](value[runfile.Usage]().Plus)
	_ = runfile.Usage{Prompt: v.Prompt, Completion: v.Completion, Cached: v.Cached, Reasoning: v.Reasoning}
	_ = map[runfile.Usage]bool{}
}
