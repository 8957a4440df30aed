package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
)

func tuneCommand(console terminal) *cobra.Command {
	var t execute.Tune
	e := experiment{console: console, spec: specFlags{Spec: &t.Spec}}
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
			w, err := e.open(command.Context(), args)
			if err != nil {
				return err
			}
			defer w.Close()
			if e.sources.DryRun {
				return e.printForecast(command.Context(), w, t.Forecast)
			}
			tuned, err := t.Do(command.Context(), w, console.Say)
			if tuned == nil {
				return err
			}
			err = errors.Join(err, console.printPlain(e.format, tuned, tuned.Write))
			if err == nil && tuned.Verdict == tune.NotBetter {
				return gateFailed
			}
			return err
		},
	}
	f := command.Flags()
	f.StringVar(&e.sources.Writer, "writer", "", "the `NAME` of the model that rewrites (default the one under test)")
	f.Var(positive{&t.Rounds}, "rounds", fmt.Sprintf("the most rewrites to try (default %d)", tune.DefaultRounds))
	f.Var(positive{&t.Repeat}, "repeat", "times to ask each case as written (default 1)")
	f.BoolVar(&t.Rename, "rename", false, "also try the names that the model keeps using for tools and parameters")
	f.StringVar(&t.Out, "out", "tuned.json", "the variant `FILE` to write; the design and the diff go beside it")
	e.addFlags(command)
	return command
}
