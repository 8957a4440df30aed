package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/diagnose"
)

func tuneCommand(console execute.Console) *cobra.Command {
	var tune execute.Tune
	command := &cobra.Command{
		Use:   "tune SUITE",
		Short: "Have a model rewrite the descriptions at fault, and test the result",
		Long: `Tune searches on half of the cases, and judges once on the other half, which the
writer never sees. It writes a variant file and a diff, and never edits your files.
It exits 1 where the rewrite is not shown to be better.`,
		Example: `  tooltrial tune suite.yaml --model gpt-5-mini --writer gpt-5 --record answers.jsonl
  tooltrial tune suite.yaml --model gpt-5-mini --dry-run`,
		Args: atLeast(1, "a suite"),
		RunE: func(command *cobra.Command, args []string) error {
			tune.Paths = args
			return tune.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	tune.Rounds = diagnose.DefaultRounds
	f.StringVar(&tune.Writer, "writer", "", "the `NAME` of the model that rewrites (default the one under test)")
	f.Var(positive{&tune.Rounds}, "rounds", "how many rewrites to try")
	f.Var(positive{&tune.Trials.Repeat}, "repeat",
		fmt.Sprintf("times to ask each case (default %d)", diagnose.DefaultRepeat))
	f.StringVar(&tune.Out, "out", "tuned.json", "the variant `FILE` to write; the diff goes beside it")
	experimentFlags(command, &tune.Experiment)
	return command
}
