package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func compareCommand(console execute.Console) *cobra.Command {
	var reporting execute.Reporting
	command := &cobra.Command{
		Use:   "compare BASE NEW",
		Short: "Compare two run files, and exit 1 on a regression",
		Long: `Compare pairs two runs case by case and applies an exact test. For runs in
shards, list the baseline's shards and then the new run's.`,
		Example: `  tooltrial compare main.jsonl branch.jsonl
  tooltrial compare main.jsonl shard-*.jsonl --format markdown`,
		Args:   atLeast(2, "two run files, the baseline first"),
		PreRun: dieOnSignal,
		RunE:   func(_ *cobra.Command, args []string) error { return execute.Compare(console, args, reporting) },
	}
	reportFlags(command, &reporting)
	return command
}
