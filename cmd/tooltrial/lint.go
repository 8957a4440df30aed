package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func lintCommand(console execute.Console) *cobra.Command {
	var lint execute.Lint
	command := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Check definitions, with no model",
		Long: `Lint reads tool files, suites and run files. An error is what an API would refuse,
and a warning is a guess at what makes models err, which a run can test.`,
		Example: `  tooltrial lint tools.json --target gemini
  tooltrial lint suite.yaml --fail-on warning --disable 'look-alike:get_*'
  tooltrial lint --mcp 'python server.py' --format sarif`,
		RunE: func(command *cobra.Command, args []string) error {
			lint.Paths = args
			return lint.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	f.StringSliceVar(&lint.Targets, "target", nil,
		"check by the rules of a `PROVIDER`: openai (the default), azure, anthropic, gemini, bedrock or llama.cpp")
	f.StringSliceVar(&lint.Disabled, "disable", nil, "turn off a `RULE`, or RULE:GLOB for some tools; repeatable")
	choice(command, &lint.FailOn, "fail-on", "error", "exit 1 on a finding this severe: error, warning, info or never",
		"error", "warning", "info", "never")
	choice(command, &lint.Format, "format", "text", "text, markdown, json or sarif",
		"text", "markdown", "json", "sarif")
	f.BoolVarP(&lint.Verbose, "verbose", "v", false, "list every place of a finding that repeats")
	listingFlags(f, &lint.MCP)
	return command
}
