package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

func withHelpHint(command *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
}

// atLeast accepts n or more arguments, and else says what is wanted.
func atLeast(n int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < n {
			return withHelpHint(command, fmt.Errorf("%s needs %s", command.Name(), what))
		}
		return nil
	}
}

// choices annotates a flag with its values.
const choices = "choices"

// choice adds a flag with a fixed set of values, which shells complete.
func choice(command *cobra.Command, into *string, name, fallback, usage string, values ...string) {
	command.Flags().StringVar(into, name, fallback, usage)
	cobra.CheckErr(command.Flags().SetAnnotation(name, choices, values))
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, complete))
}

// optional is a flag whose absence differs from its zero value.
type optional[T any] struct {
	into  **T
	parse func(string) (T, error)
}

func (o optional[T]) Type() string { return "number" }

func (o optional[T]) String() string {
	if *o.into == nil {
		return ""
	}
	return fmt.Sprint(**o.into)
}

func (o optional[T]) Set(text string) error {
	value, err := o.parse(text)
	if err != nil {
		return fmt.Errorf("%q is not a number of the right kind", text)
	}
	*o.into = &value
	return nil
}

// positive is a count that, where it is given, is at least 1. Its zero stands for a default.
type positive struct{ into *int }

func (p positive) Type() string   { return "int" }
func (p positive) String() string { return strconv.Itoa(*p.into) }

func (p positive) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return fmt.Errorf("%q is not a whole number from 1", text)
	}
	*p.into = count
	return nil
}

// nonEmpty is a text that, where it is given, must say something: an unset variable must not switch a gate off.
type nonEmpty struct{ into *string }

func (n nonEmpty) Type() string   { return "string" }
func (n nonEmpty) String() string { return *n.into }

func (n nonEmpty) Set(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	*n.into = text
	return nil
}

func modelFlags(command *cobra.Command, m *settings.Flags) {
	f := command.Flags()
	f.StringArrayVar(&m.Names, "model", nil, "the model's `NAME`, or mock for the built-in one (default $OPENAI_MODEL)")
	f.StringVar(&m.BaseURL, "base-url", "", "the server's `URL` (default $OPENAI_BASE_URL, else OpenAI's)")
	apiUsage := fmt.Sprintf("%s (default %s at OpenAI's address, %s elsewhere)",
		apis.Choices(), apis.AtOpenAI.Name, apis.Common.Name)
	choice(command, &m.API, "api", "", apiUsage, apis.Names()...)
	f.BoolVar(&m.Stream, "stream", false, "ask for streamed replies")
	f.StringArrayVar(&m.Params, "param", nil, "a further member of each request, as `KEY=JSON`; repeatable")
	f.StringVar(&m.Config, "config", "", "the `FILE` that names models (default the nearest tooltrial.yaml)")
}

func paceFlags(f *pflag.FlagSet, o *workspace.Access) {
	f.Var(positive{&o.Concurrency}, "concurrency",
		fmt.Sprintf("requests in flight (default %d)", engine.DefaultConcurrency))
	f.Float64Var(&o.RPM, "rpm", 0, "the most requests a minute")
	f.DurationVar(&o.Timeout, "timeout", asker.DefaultTimeout, "the time allowed for one request")
	f.Var(optional[int]{&o.Retries, strconv.Atoi}, "retries",
		fmt.Sprintf("further tries after a passing fault (default %d)", asker.DefaultRetries))
	f.Var(positive{&o.MaxCalls}, "max-calls", "stop after this many requests")
	f.Float64Var(&o.MaxCost, "max-cost", 0, "stop at this cost, by the prices in tooltrial.yaml")
}

func recordingFlags(f *pflag.FlagSet, o *workspace.Access) {
	f.StringVar(&o.Record, "record", "", "keep answers in `FILE`, and ask only for those it lacks")
	f.StringArrayVar(&o.Replay, "replay", nil, "take every answer from `FILE`, with no connection; repeatable")
}

func inputFlags(f *pflag.FlagSet, in *execute.Sources) {
	f.StringSliceVar(&in.Distractors, "distractors", nil,
		"tool `FILES` to draw distractors from, in place of the suites' own")
	f.Var(nonEmpty{&in.JudgeName}, "judge", "the `MODEL` that checks what texts say: $means, and imported texts")
	mcpFlags(f, &in.MCP)
	appFlag(f, in, "test the requests of your own program: a `COMMAND`, or a name under apps in tooltrial.yaml")
	f.StringSliceVar(&in.Clients, "client", nil, "ask through an MCP client, as `NAME[=MODEL]`: "+clientNames)
	f.BoolVar(&in.RunTools, "run-tools", false,
		"give the program the model's calls, so that it runs its tools; let a client run the model's scripts")
}

const clientNames = "claude-code, codex, gemini-cli or opencode; repeatable"

// inspectionFlags are for a command that shows what MCP clients make of definitions, and asks no model.
func inspectionFlags(f *pflag.FlagSet, in *execute.Sources, usage string) {
	f.StringSliceVar(&in.Clients, "client", nil, usage+", as `NAME[=MODEL]`: "+clientNames)
	f.StringArrayVar(&in.Models.Names, "model", nil, "the `NAME` of the model that the client is to prepare for")
	f.StringVar(&in.Models.Config, "config", "", "the `FILE` that names programs and clients (default tooltrial.yaml)")
}

const listingUsage = "take the tools that your own program sends: a `COMMAND`, or a name under apps in tooltrial.yaml"

func appFlag(f *pflag.FlagSet, in *execute.Sources, usage string) {
	f.Var(nonEmpty{&in.AppCommand}, "app", usage)
}

func reportFlags(command *cobra.Command, r *execute.Reporting, shown *format) {
	f := command.Flags()
	f.Var(optional[float64]{&r.MinPass, func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }},
		"min-pass", "fail if a pass rate is below this, from 0 to 1")
	f.Float64Var(&r.Margin, "margin", 0,
		fmt.Sprintf("the loss in pass rate that must be ruled out for \"holds\" (default %v)", compare.DefaultMargin))
	choice(command, (*string)(shown), "format", "text",
		"text, json, markdown, junit, html, csv or github, for standard output",
		"text", "json", "markdown", "junit", "html", "csv", "github")
	f.StringArrayVar(&r.Files, "report", nil,
		"also write a report to `FILE`, in the format of its extension; repeatable")
	f.BoolVarP(&r.Verbose, "verbose", "v", false, "show every failure and breakdown")
}

func baselineFlag(f *pflag.FlagSet, r *execute.Reporting) {
	f.StringArrayVar(&r.BaselineFiles, "baseline", nil,
		"fail on a regression against this `RUN` file; repeat it for shards")
}
