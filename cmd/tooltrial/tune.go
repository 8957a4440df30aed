package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
)

func tuneCommand(console execute.Console) *cobra.Command {
	var t execute.Tune
	command := &cobra.Command{
		Use:   "tune SUITE",
		Short: "Have a model rewrite the descriptions at fault, and test the result",
		Long: `Tune searches on half of the cases, and judges once on the other half, which the
writer never sees. It writes a variant file, a design and a diff, and never edits
your files. It exits 1 where the rewrite is not shown to be better.`,
		Example: `  tooltrial tune suite.yaml --model MODEL --writer WRITER --record answers.jsonl
  tooltrial tune suite.yaml --model MODEL --dry-run`,
		Args: atLeast(1, "a suite"),
		RunE: func(command *cobra.Command, args []string) error {
			t.Paths = args
			return t.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	t.Rounds = tune.DefaultRounds
	f.StringVar(&t.Writer, "writer", "", "the `NAME` of the model that rewrites (default the one under test)")
	f.Var(positive{&t.Rounds}, "rounds", "the most rewrites to try")
	f.Var(positive{&t.Trials.Repeat}, "repeat", "times to ask each case as written (default 1)")
	f.BoolVar(&t.Rename, "rename", false, "also try the names that the model keeps using for tools and parameters")
	f.StringVar(&t.Out, "out", "tuned.json", "the variant `FILE` to write; the design and the diff go beside it")
	experimentFlags(command, &t.Experiment)
	return command
}
