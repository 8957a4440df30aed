package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func reportCommand(console terminal) *cobra.Command {
	var reporting execute.Reporting
	var shown format
	command := &cobra.Command{
		Use:   "report RUN...",
		Short: "Render a run file, or the shards of one run",
		Long: `Report merges shards and applies the gates to the whole. Merged shards, or one file
with --check, exit as the whole run does. Else one file exits 1 only where a floor or
--baseline fails. A missing or unfinished shard, or a trial with an error, is exit 3.`,
		Example: `  tooltrial report run.jsonl --report run.html
  tooltrial report shard-*.jsonl --min-pass 0.9 --format junit`,
		Args:   atLeast(1, "a run file"),
		PreRun: dieOnSignal,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := shown.checkReport(); err != nil {
				return err
			}
			report, err := reporting.Report(args)
			return console.printVerdict(shown, report, err)
		},
	}
	command.Flags().BoolVar(&reporting.Checked, "check", false, "exit as the run did")
	baselineFlag(command.Flags(), &reporting)
	reportFlags(command, &reporting, &shown)
	return command
}
