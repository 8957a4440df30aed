package exports_test

import (
	"encoding/json"

	"github.com/tooltrial/tooltrial/suites"
)

func _() {
	is[func(string, string, []*suites.Tool, ...suites.Draft) (*suites.Suite, error)](suites.Build)
	is[func(string, map[string]any) map[string]any](suites.Call)
	is[func(string, []byte, *suites.Options) (*suites.Suite, error)](suites.Parse)
	is[func(string) ([]*suites.Tool, error)](suites.ReadTools)
	is[func(...any) ([]*suites.Tool, error)](suites.ToolsFrom)
}

func _(v *suites.Case) {
	is[*string](&v.ID)
	is[*string](&v.File)
	is[*int](&v.Line)
	is[*[]string](&v.Tags)
	is[*string](&v.System)
	is[*[]json.RawMessage](&v.Messages)
	is[*[]*suites.Tool](&v.Tools)
	is[*[]*suites.Tool](&v.Needs)
	is[*[]string](&v.Exclude)
	is[*[]*suites.Step](&v.Steps)
	is[*json.RawMessage](&v.Leaderboard)
	is[func() bool](v.ExpectsNoCall)
	is[func() string](v.Prompt)
	_ = suites.Case{
		ID: v.ID, File: v.File, Line: v.Line, Tags: v.Tags, System: v.System, Messages: v.Messages, Tools: v.Tools,
		Needs: v.Needs, Exclude: v.Exclude, Steps: v.Steps, Leaderboard: v.Leaderboard,
	}
}

func _(v *suites.Draft) {
	is[*string](&v.ID)
	is[*string](&v.Prompt)
	is[*[]string](&v.Tags)
	is[*[]map[string]any](&v.Expect)
	is[*[]string](&v.Needs)
	is[*[]string](&v.Forbid)
	_ = suites.Draft{ID: v.ID, Prompt: v.Prompt, Tags: v.Tags, Expect: v.Expect, Needs: v.Needs, Forbid: v.Forbid}
}

func _(v *suites.Expected) {
	is[*string](&v.Tool)
	is[**suites.Matcher](&v.Arguments)
	is[func() string](value[suites.Expected]().String)
	_ = suites.Expected{Tool: v.Tool, Arguments: v.Arguments}
	_ = map[suites.Expected]bool{}
}

func _(v *suites.Floor) {
	is[*string](&v.Score)
	is[*string](&v.Tag)
	is[*float64](&v.Rate)
	_ = suites.Floor{Score: v.Score, Tag: v.Tag, Rate: v.Rate}
	_ = map[suites.Floor]bool{}
}

func _(v *suites.Matcher) {
	_ = v.Check
	_ = v.Match
	_ = v.Source
	is[func() string](v.String)
}

func _(v *suites.Options) {
	is[*[]*suites.Tool](&v.Tools)
	is[*bool](&v.SkipToolChecks)
	_ = suites.Options{Tools: v.Tools, SkipToolChecks: v.SkipToolChecks}
}

func _(v *suites.Result) {
	is[*string](&v.Tool)
	is[**suites.Matcher](&v.When)
	is[*string](&v.Content)
	_ = suites.Result{Tool: v.Tool, When: v.When, Content: v.Content}
	_ = map[suites.Result]bool{}
}

func _(v *suites.Step) {
	is[*string](&v.User)
	is[*[][]suites.Expected](&v.Expect)
	is[*bool](&v.AnyCall)
	is[*[]string](&v.Forbid)
	is[*[]string](&v.Ignore)
	is[*bool](&v.Serial)
	is[*int](&v.MaxRounds)
	is[*string](&v.ToolChoice)
	is[**bool](&v.ParallelToolCalls)
	is[**suites.Tool](&v.ResponseSchema)
	is[**suites.Matcher](&v.Reply)
	is[**suites.Matcher](&v.Output)
	is[*[]suites.Result](&v.Results)
	_ = suites.Step{
		User: v.User, Expect: v.Expect, AnyCall: v.AnyCall, Forbid: v.Forbid, Ignore: v.Ignore, Serial: v.Serial,
		MaxRounds: v.MaxRounds, ToolChoice: v.ToolChoice, ParallelToolCalls: v.ParallelToolCalls,
		ResponseSchema: v.ResponseSchema, Reply: v.Reply, Output: v.Output, Results: v.Results,
	}
}

func _(v *suites.Suite) {
	is[*string](&v.Name)
	is[*string](&v.File)
	is[*[]*suites.Tool](&v.Tools)
	is[*[]suites.Floor](&v.Require)
	is[*[]*suites.Case](&v.Cases)
	is[func() []*suites.Tool](v.AllTools)
	is[func() []*suites.Tool](v.Distractors)
	is[func() []string](v.Files)
	is[func([]*suites.Tool) *suites.Suite](v.WithDistractors)
	_ = suites.Suite{Name: v.Name, File: v.File, Tools: v.Tools, Require: v.Require, Cases: v.Cases}
}

func _(v *suites.Tool) {
	is[*string](&v.Name)
	is[*string](&v.Description)
	is[*json.RawMessage](&v.Parameters)
	is[*bool](&v.Strict)
	_ = suites.Tool{Name: v.Name, Description: v.Description, Parameters: v.Parameters, Strict: v.Strict}
}
