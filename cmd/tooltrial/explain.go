package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/diagnose"
)

func explainCommand(console terminal) *cobra.Command {
	var explain execute.Explain
	e := experiment{console: console, spec: specFlags{Spec: &explain.Spec}}
	command := &cobra.Command{
		Use:   "explain SUITE",
		Short: "Find by experiment which other tool makes a case fail",
		Long: `Explain takes tools away from a failing case until it passes, and confirms each
suspect with fresh calls. It offers the suite's tools, or as many as --counts says.`,
		Example: `  tooltrial explain suite.yaml --case 'stock-*' --model MODEL --record answers.jsonl
  tooltrial explain example:shop --model mock --counts 128`,
		Args: atLeast(1, "a suite"),
		RunE: func(command *cobra.Command, args []string) error {
			w, err := e.open(command.Context(), args)
			if err != nil {
				return err
			}
			defer w.Close()
			if e.sources.DryRun {
				return e.printForecast(command.Context(), w, explain.Forecast)
			}
			found, err := explain.Do(command.Context(), w, console.Say)
			if found == nil {
				return err
			}
			err = errors.Join(err, console.printPlain(e.format, found, found.Write))
			unfinished := func(c *diagnose.Explanation) bool { return c.Outcome == diagnose.Unfinished }
			if err == nil && slices.ContainsFunc(found.Cases, unfinished) {
				return incomplete
			}
			return err
		},
	}
	command.Flags().Var(positive{&explain.Budget}, "budget",
		fmt.Sprintf("the most trials to spend on one case (default %d)", diagnose.DefaultBudget))
	command.Flags().StringArrayVar(&e.sources.Variants, "variant", nil,
		"explain the failures of a tool file or a design, as `NAME=FILE`")
	e.addFlags(command)
	return command
}
