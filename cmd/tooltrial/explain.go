package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/diagnose"
)

func explainCommand(console execute.Console) *cobra.Command {
	var explain execute.Explain
	command := &cobra.Command{
		Use:   "explain SUITE",
		Short: "Find by experiment which other tool makes a case fail",
		Long: `Explain takes tools away from a failing case until it passes, and confirms each
suspect with fresh calls. It offers the suite's tools, or as many as --counts says.`,
		Example: `  tooltrial explain suite.yaml --case 'stock-*' --model MODEL --record answers.jsonl
  tooltrial explain example:shop --model mock --counts 128`,
		Args: atLeast(1, "a suite"),
		RunE: func(command *cobra.Command, args []string) error {
			explain.Paths = args
			return explain.Do(command.Context(), console)
		},
	}
	explain.Budget = diagnose.DefaultBudget
	command.Flags().Var(positive{&explain.Budget}, "budget", "the most trials to spend on one case")
	command.Flags().StringArrayVar(&explain.Variants, "variant", nil,
		"explain the failures of a tool file or a design, as `NAME=FILE`")
	experimentFlags(command, &explain.Experiment)
	return command
}

// experimentFlags adds the flags that explain and tune share.
func experimentFlags(command *cobra.Command, e *execute.Experiment) {
	f := command.Flags()
	modelFlags(command, &e.Models)
	selectionFlags(f, &e.Trials)
	f.StringSliceVar(&e.Counts, "counts", nil, "offer the tools that a sweep does at the largest of these `COUNTS`")
	pickFlag(command, &e.Trials)
	inputFlags(f, &e.Inputs)
	retrievalFlags(f, &e.Retrievers)
	paceFlags(f, &e.Trials)
	recordingFlags(f, &e.Trials)
	f.BoolVar(&e.DryRun, "dry-run", false, "show the most that it could ask and cost, and ask nothing")
	choice(command, &e.Format, "format", "text", "text or json", "text", "json")
}
