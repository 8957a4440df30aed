package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func initCommand(console execute.Console) *cobra.Command {
	var start execute.Init
	command := &cobra.Command{
		Use:   "init [TOOLFILE]",
		Short: "Write a starter suite",
		Long: `Init writes a suite that runs at once, and never replaces a file. With --model, that
model drafts cases for each tool, which are marked for review.`,
		Example: `  tooltrial init
  tooltrial init tools.json --model gpt-5-mini
  tooltrial init --mcp 'python server.py'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			start.Paths = args
			return start.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	f.StringVar(&start.Out, "out", "suite.yaml", "the `SUITE` to write")
	mcpFlags(f, &start.MCP)
	modelFlags(command, &start.Models)
	paceFlags(f, &start.Trials)
	return command
}
