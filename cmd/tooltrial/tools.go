package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func toolsCommand(console terminal) *cobra.Command {
	var tools execute.Tools
	var sources execute.Sources
	command := &cobra.Command{
		Use:   "tools FILE...",
		Short: "Print definitions as a JSON list, in any shape",
		Long:  `Tools reads tool files, suites and MCP servers. It lists a server's tools and never calls one.`,
		Example: `  tooltrial tools --mcp 'npx -y @modelcontextprotocol/server-memory' > tools.json
  tooltrial tools tools.json --format responses --strict`,
		RunE: func(command *cobra.Command, args []string) error {
			sources.ToolFiles = args
			w, err := sources.Load(command.Context(), console.Say)
			if err != nil {
				return err
			}
			list, err := tools.Do(command.Context(), w, console.Say)
			if err != nil {
				return err
			}
			_, err = console.Out.Write(list)
			return err
		},
	}
	formats := execute.ToolFormats()
	choice(command, &tools.Format, "format", formats[0], "one of "+strings.Join(formats, ", "), formats...)
	command.Flags().BoolVar(&tools.Strict, "strict", false,
		"rewrite each schema to fit the strict mode of the format's provider, and say what could not be")
	listingFlags(command.Flags(), &sources.MCP)
	appFlag(command.Flags(), &sources, listingUsage)
	inspectionFlags(command.Flags(), &sources, "print them as an MCP client gives them to the model")
	return command
}
