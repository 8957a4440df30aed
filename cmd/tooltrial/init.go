package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func initCommand(console terminal) *cobra.Command {
	var start execute.Init
	var sources execute.Sources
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
			sources.ToolFiles = args
			start.ServerWords = serverWords(command)
			return runInit(command.Context(), console, start, &sources)
		},
	}
	f := command.Flags()
	f.StringVar(&start.Out, "out", "suite.yaml", "the `SUITE` to write")
	f.Var(positive{&start.Drafts}, "cases",
		"draft this many cases, over all tools and parameters (default 4 for each tool)")
	f.BoolVar(&start.Append, "append", false, "add to the suite, first what it does not cover, and keep its comments")
	f.BoolVar(&start.DryRun, "dry-run", false, "show the requests, tokens and cost, and ask and write nothing")
	mcpFlags(f, &sources.MCP)
	appFlag(f, &sources, listingUsage)
	modelFlags(command, &sources.Models)
	paceFlags(f, &sources.Access)
	recordingFlags(f, &sources.Access)
	return command
}

func runInit(ctx context.Context, console terminal, start execute.Init, s *execute.Sources) error {
	s.DryRun = start.DryRun
	start.ByModel = len(s.Models.Names) > 0 || start.Drafts > 0 || s.Record != "" || s.Replays()
	w, err := s.Load(ctx, console.Say)
	if err == nil && start.ByModel {
		err = s.Connect(w, console.Say)
	}
	if err != nil {
		return err
	}
	defer w.Close()
	started, err := start.Do(ctx, w, console.Say)
	switch {
	case err != nil:
		return err
	case started.Forecasts != nil:
		return console.printForecast("text", started.Forecasts)
	case started.Incomplete:
		return incomplete
	}
	return nil
}
