package main

import (
	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func runCommand(console execute.Console) *cobra.Command {
	return withTrials(console, new(execute.Run), &cobra.Command{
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

// withTrials gives a command the flags and the action that run and sweep share.
func withTrials(console execute.Console, r *execute.Run, command *cobra.Command) *cobra.Command {
	f := command.Flags()
	t := &r.Trials
	modelFlags(command, &r.Models)
	f.StringArrayVar(&r.Variants, "variant", nil, "also run with a tool file or a design, as `NAME=FILE`; repeatable")
	f.StringArrayVar(&r.Retrieve, "retrieve", nil,
		"also run behind a search, as `BY:TOP[:MODE]` such as bm25:10; repeatable")
	retrievalFlags(f, &r.Retrievers)
	f.StringArrayVar(&t.Only, "only", nil, "run only the variant of this `NAME`, which may be base; repeatable")
	f.Var(repeats{t}, "repeat",
		"`TIMES` to ask each case, or auto to ask until decided (default the baseline's, else 1)")
	selectionFlags(f, t)
	f.StringVar(&r.Shard, "shard", "", "run only part `I/N` of the cases, counting from 1")
	f.BoolVar(&r.DryRun, "dry-run", false, "show the requests, tokens and cost, and ask nothing")
	inputFlags(f, &r.Inputs)
	paceFlags(f, t)
	recordingFlags(f, t)
	f.BoolVar(&t.Prune, "prune", false,
		"drop from the recording the answers to requests that the suites no longer make")
	f.BoolVar(&t.PruneAll, "prune-all", false, "drop from the recording all that this whole run does not use")
	f.StringVar(&t.BatchOut, "batch-out", "",
		"write the requests that the recording lacks to `FILE`, in OpenAI's Batch format")
	f.StringArrayVar(&t.BatchIn, "batch-in", nil, "take a batch's replies from `FILE` into the recording; repeatable")
	f.StringArrayVar(&t.Answers, "answers", nil, "score the answers in `FILE`, with no model; repeatable")
	choice(command, &t.Scoring, "scoring", "",
		"bfcl gives the Berkeley leaderboard's verdicts on its own files", "bfcl")
	f.StringVar(&r.Out, "out", "", "write the run file to `RUN`")
	f.Var(nonEmpty{&r.Against}, "against",
		"fail if the definitions are worse than git has them at `REF`, asking both sides in rounds")
	baselineFlag(f, &r.Reporting)
	reportFlags(command, &r.Reporting)
	command.Args = atLeast(1, "a suite")
	command.RunE = func(command *cobra.Command, args []string) error {
		r.Paths = args
		r.Command = rerunLine(command)
		r.Line = shellquote.Join(wholeLine(command, args)...)
		return r.Do(command.Context(), console)
	}
	return command
}
