package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/audit"
	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
)

func auditCommand(console terminal) *cobra.Command {
	job := execute.Audit{Watch: console.progress}
	var sources execute.Sources
	var shown format
	var verbose bool
	command := &cobra.Command{
		Use:   "audit [TOOLFILE...]",
		Short: "Find what is wrong with your tools, and what to edit first",
		Long: fmt.Sprintf(`Audit reads your tool definitions and lists the ten edits that matter most. That needs
no key. With --model it also drafts cases, runs them, and measures where the model
goes wrong, in at most %d requests. Run it again to resume, or to check an edit.
With no argument, it names the sources of tools in this folder.`, execute.AuditCalls),
		Example: `  tooltrial audit tools.json
  tooltrial audit --mcp 'python server.py' --model MODEL
  tooltrial audit --app 'python agent.py' --format json`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && !sources.MCP.Given() && sources.AppCommand == "" {
				return noSource()
			}
			if err := shown.checkPlain(); err != nil {
				return err
			}
			sources.ToolFiles = args
			job.SourceWords = append(serverWords(command), flagWords(command, "client", "config")...)
			job.ModelWords = flagWords(command, "model", "base-url", "api", "stream", "param", "run-tools")
			result, err := job.Do(command.Context(), &sources, console.Say)
			if result == nil {
				return err
			}
			if !verbose {
				result = result.Shortened()
			}
			return cmp.Or(errors.Join(err, console.printPlain(shown, result, result.Write)), auditCode(result))
		},
	}
	f := command.Flags()
	mcpFlags(f, &sources.MCP)
	appFlag(f, &sources, listingUsage)
	f.StringSliceVar(&sources.Clients, "client", nil,
		"also audit through an MCP client, as `NAME[=MODEL]`: "+clientNames)
	modelFlags(command, &sources.Models)
	f.Lookup("model").Usage = "also measure with the model of this `NAME`"
	f.StringVar(&job.Out, "out", "tooltrial-audit", "the `FOLDER` for the suite, the recording and the page")
	choice(command, (*string)(&shown), "format", "text", "text or json", "text", "json")
	f.BoolVarP(&verbose, "verbose", "v", false, "list every edit, and not only the first ten")
	f.BoolVar(&sources.DryRun, "dry-run", false, "say what may be spent, and ask and write nothing")
	f.StringArrayVar(&sources.Replay, "replay", nil, "take every answer from `FILE`, with no connection")
	lintFlags(f, &job.Options)
	paceFlags(f, &sources.Access)
	f.Lookup("max-calls").Usage += fmt.Sprintf(" (default %d)", execute.AuditCalls)
	return command
}

func flagWords(command *cobra.Command, names ...string) []string {
	return commandLine(command, func(name string) bool { return slices.Contains(names, name) })[2:]
}

func noSource() error {
	found := audit.FindSources()
	if len(found) == 0 {
		return errors.New("no tools were found in this folder. Say where they are:\n" +
			"  tooltrial audit tools.json\n  tooltrial audit --mcp 'python server.py'\n" +
			"  tooltrial audit --app 'python agent.py'")
	}
	return errors.New("say which tools to audit. These were found here, and none was started:\n  " +
		strings.Join(found, "\n  "))
}

func auditCode(result *audit.Result) error {
	switch {
	case result.HasErrors():
		return gateFailed
	case result.BadInput:
		return badInput
	case result.Incomplete != "":
		return incomplete
	}
	return nil
}
