package main

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/reports"
)

func runCommand(console terminal) *cobra.Command {
	return withTrials(newTrials(console), &cobra.Command{
		Use:   "run SUITE...",
		Short: "Run suites as a test",
		Long: `Run offers each suite's tools as they are written, and exits 1 unless every trial
passes or, where given, --against, --baseline, --min-pass and the suite's floors hold.
A folder or a glob stands for the suites in it.`,
		Example: `  tooltrial run suite.yaml --model mock
  tooltrial run suites/ --model MODEL --against origin/main --margin 0.1
  tooltrial run suite.yaml --replay answers.jsonl`,
	})
}

// trials is the command line of run and sweep.
type trials struct {
	console terminal
	sources execute.Sources
	run     execute.Run
	spec    specFlags
	format  format

	shard, against string
}

func newTrials(console terminal) *trials {
	t := &trials{console: console}
	t.spec.Spec = &t.run.Spec
	t.run.Watch = console.progress
	return t
}

// withTrials gives a command the flags and the action that run and sweep share.
func withTrials(t *trials, command *cobra.Command) *cobra.Command {
	f := command.Flags()
	s, r := &t.sources, &t.run
	modelFlags(command, &s.Models)
	f.StringArrayVar(&s.Variants, "variant", nil, "also run with a tool file or a design, as `NAME=FILE`; repeatable")
	f.StringArrayVar(&s.Retrieve, "retrieve", nil,
		"also run behind a search, as `BY:TOP[:MODE]` such as bm25:10; repeatable")
	retrievalFlags(f, &s.Retrievers)
	f.StringArrayVar(&r.Only, "only", nil, "run only the variant of this `NAME`, which may be base; repeatable")
	f.Var(repeats{&r.Spec}, "repeat",
		"`TIMES` to ask each case, or auto to ask until decided (default the baseline's, else 1)")
	t.spec.selection(f)
	t.spec.seed(f)
	f.StringVar(&t.shard, "shard", "", "run only part `I/N` of the cases, counting from 1")
	f.BoolVar(&s.DryRun, "dry-run", false, "show the requests, tokens and cost, and ask nothing")
	inputFlags(f, s)
	paceFlags(f, &s.Access)
	recordingFlags(f, &s.Access)
	f.BoolVar(&r.Prune, "prune", false,
		"drop from the recording the answers to requests that the suites no longer make")
	f.BoolVar(&r.PruneAll, "prune-all", false, "drop from the recording all that this whole run does not use")
	f.StringVar(&s.BatchOut, "batch-out", "",
		"write the requests that the recording lacks to `FILE`, in OpenAI's Batch format")
	f.StringArrayVar(&s.BatchIn, "batch-in", nil, "take a batch's replies from `FILE` into the recording; repeatable")
	f.StringArrayVar(&s.Answers, "answers", nil, "score the answers in `FILE`, with no model; repeatable")
	choice(command, &r.Scoring, "scoring", "",
		"bfcl gives the Berkeley leaderboard's verdicts on its own files", "bfcl")
	f.StringVar(&r.Out, "out", "", "write the run file to `RUN`")
	f.Var(nonEmpty{&t.against}, "against",
		"fail if the definitions are worse than git has them at `REF`, asking both sides in rounds")
	baselineFlag(f, &r.Reporting)
	reportFlags(command, &r.Reporting, &t.format)
	command.Args = atLeast(1, "a suite")
	command.RunE = func(command *cobra.Command, args []string) error {
		s.Suites = args
		r.Command = rerunLine(command)
		r.Line = shellquote.Join(wholeLine(command, args)...)
		return t.do(command.Context())
	}
	return command
}

func (t *trials) do(ctx context.Context) error {
	w, err := t.open(ctx)
	if err != nil {
		return err
	}
	defer w.Close()
	if t.sources.DryRun {
		forecasts, err := t.run.Forecast(ctx, w, t.console.Say)
		if err != nil {
			return err
		}
		return t.console.printForecast(t.format, forecasts)
	}
	defer spareProcessors(w)()
	ran, err := t.run.Do(ctx, w, t.console.Say)
	switch {
	case ran == nil:
		return err
	case ran.Report != nil:
		return t.conclude(ran, err)
	}
	t.console.printBatches(ran.Batches)
	if ran.HasGate {
		return incomplete
	}
	return nil
}

func (t *trials) open(ctx context.Context) (*workspace.Workspace, error) {
	s, r := &t.sources, &t.run
	if t.against != "" {
		r.Against = &runs.Revision{Ref: t.against, Distractors: s.Distractors, Live: s.MCP.Given()}
		s.MayAskNothing = true
	}
	var shardErr error
	r.Shard, shardErr = parseShard(t.shard)
	w, err := s.Load(ctx, t.console.Say)
	if err != nil {
		err = errors.Join(err, r.Misfits(ctx, w, s))
	}
	if err := errors.Join(t.spec.parse(), shardErr, t.format.checkReport(), err); err != nil {
		return nil, err
	}
	return w, s.Connect(w, t.console.Say)
}

// spareProcessors runs on one processor while only servers are asked. That is still thousands of
// trials a second, and waking other processors for each reply took an eighth of the CPU.
func spareProcessors(w *workspace.Workspace) (restore func()) {
	inProcess := func(m workspace.Model) bool { return m.BaseURL == "" }
	if w.Replays() || w.Batched() || len(w.Answers) > 0 || slices.ContainsFunc(w.Models, inProcess) {
		return func() {}
	}
	before := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(before) }
}

// conclude prints the report on whatever trials ended. writing is the error from its files.
func (t *trials) conclude(ran *execute.Ran, writing error) error {
	report := ran.Report
	err := errors.Join(writing, t.console.printReport(t.format, report))
	if ran.Trouble != nil {
		t.console.Say("tooltrial: %v", ran.Trouble)
	}
	if err != nil || ran.Trouble == nil && report.Verdict.Status != reports.Incomplete {
		return cmp.Or(err, codeOf(&report.Verdict))
	}
	limited := t.sources.MaxCalls > 0 || t.sources.MaxCost > 0
	if ran.Trouble != nil || report.Verdict.Partial || !onlyUndecided(report) || limited {
		t.sayHowToResume()
	}
	return incomplete
}

// onlyUndecided reports whether a run that asked in rounds has a verdict for every trial.
func onlyUndecided(report *reports.Report) bool {
	isError := func(share reports.Share) bool { return share.Name == gate.NoAnswer }
	return report.Decision != "" && !slices.ContainsFunc(report.Verdict.Account.NotJudged, isError)
}

func (t *trials) sayHowToResume() {
	switch s := &t.sources; {
	case s.Replays() || len(s.Answers) > 0:
	case s.Record != "":
		t.console.Say("The answers so far are in %s. To resume:\n  %s", s.Record, t.run.Line)
	default:
		t.console.Say("No answers were kept to resume from. "+
			"This command keeps them, and resumes when it is run again:\n  %s --record answers.jsonl", t.run.Line)
	}
}
