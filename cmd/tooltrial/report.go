package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/internal/execute"
)

func reportCommand(console execute.Console) *cobra.Command {
	var reporting execute.Reporting
	command := &cobra.Command{
		Use:   "report RUN...",
		Short: "Render a run file, or the shards of one run",
		Long: `Report merges shards and applies the gates to the whole. It exits 1 where a gate
fails, and 3 where a shard is missing or unfinished or a trial is an error.`,
		Example: `  tooltrial report run.jsonl --report run.html
  tooltrial report shard-*.jsonl --min-pass 0.9 --format junit`,
		Args:   atLeast(1, "a run file"),
		PreRun: dieOnSignal,
		RunE:   func(_ *cobra.Command, args []string) error { return execute.Report(console, args, reporting) },
	}
	baselineFlag(command.Flags(), &reporting)
	reportFlags(command, &reporting)
	return command
}
