package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func compareCommand(console terminal) *cobra.Command {
	var reporting execute.Reporting
	var shown format
	command := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Compare two run files, and exit 1 on a regression",
		Long: `Compare pairs two runs case by case and applies an exact test. For runs in
shards, list the baseline's shards and then the new run's.`,
		Example: `  tooltrial compare main.jsonl branch.jsonl
  tooltrial compare main.jsonl shard-*.jsonl --format markdown`,
		Args:   atLeast(2, "two run files, the baseline first"),
		PreRun: dieOnSignal,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := shown.checkReport(); err != nil {
				return err
			}
			report, err := reporting.Compare(args)
			return console.printVerdict(shown, report, err)
		},
	}
	reportFlags(command, &reporting, &shown)
	return command
}
