package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/lint"
)

func lintCommand(console terminal) *cobra.Command {
	var check execute.Lint
	var sources execute.Sources
	var shown, failOn string
	var verbose bool
	command := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Check definitions, with no model",
		Long: `Lint reads tool files, suites and run files. An error is what an API would refuse,
and a warning is a guess at what makes models err, which a run can test.`,
		Example: `  tooltrial lint tools.json --target gemini
  tooltrial lint suite.yaml --fail-on warning --disable 'look-alike:get_*'
  tooltrial lint --mcp 'python server.py' --format sarif`,
		RunE: func(command *cobra.Command, args []string) error {
			write, err := lint.Writer(shown, verbose)
			if err != nil {
				return err
			}
			check.Paths = args
			result, err := check.Do(command.Context(), &sources, console.Say)
			if err != nil {
				return err
			}
			fails, err := result.Fails(failOn)
			if err == nil {
				err = write(result, console.Out)
			}
			if err == nil && fails {
				return gateFailed
			}
			return err
		},
	}
	f := command.Flags()
	lintFlags(f, &check.Options)
	choice(command, &failOn, "fail-on", "error", "exit 1 on a finding this severe: error, warning, info or never",
		"error", "warning", "info", "never")
	choice(command, &shown, "format", "text", "text, markdown, json or sarif",
		"text", "markdown", "json", "sarif")
	f.BoolVarP(&verbose, "verbose", "v", false, "list every place of a finding that repeats")
	listingFlags(f, &sources.MCP)
	appFlag(f, &sources, listingUsage)
	inspectionFlags(f, &sources, "also say what an MCP client cuts, changes or hides")
	return command
}

func lintFlags(f *pflag.FlagSet, check *lint.Options) {
	f.StringSliceVar(&check.Targets, "target", nil,
		"check by the rules of a `PROVIDER`: openai (the default), azure, anthropic, gemini, bedrock or llama.cpp")
	f.StringSliceVar(&check.Disabled, "disable", nil, "turn off a `RULE`, or RULE:GLOB for some tools; repeatable")
}
