package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func initCommand(console execute.Console) *cobra.Command {
	var start execute.Init
	command := &cobra.Command{
		Use:   "init [TOOLFILE...]",
		Short: "Write a starter suite, or have a model draft cases",
		Long: `Init writes a suite that runs at once, and never replaces a file. With --model, that
model drafts the cases. Each draft is checked, and asked afresh for a second opinion;
where that disagrees, the case is tagged review. It exits 3 where a request failed,
and keeps what was drafted.`,
		Example: `  tooltrial init
  tooltrial init --mcp 'python server.py'
  tooltrial init tools.json --model MODEL --cases 200 --record drafts.jsonl
  tooltrial init --append --model MODEL --cases 50 --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			start.Paths = args
			start.ServerWords = serverWords(command)
			return start.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	f.StringVar(&start.Out, "out", "suite.yaml", "the `SUITE` to write")
	f.Var(positive{&start.Cases}, "cases",
		"draft this many cases, over all tools and parameters (default 4 for each tool)")
	f.BoolVar(&start.Append, "append", false, "add to the suite, first what it does not cover, and keep its comments")
	f.BoolVar(&start.DryRun, "dry-run", false, "show the requests, tokens and cost, and ask and write nothing")
	mcpFlags(f, &start.MCP)
	modelFlags(command, &start.Models)
	paceFlags(f, &start.Trials)
	recordingFlags(f, &start.Trials)
	return command
}
