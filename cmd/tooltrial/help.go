package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandGroups holds the commands by job, in the order of the help.
var commandGroups = []struct {
	title  string
	builds []func(terminal) *cobra.Command
}{
	{"Start here:", []func(terminal) *cobra.Command{auditCommand}},
	{"Test:", []func(terminal) *cobra.Command{runCommand, sweepCommand, compareCommand, reportCommand}},
	{"Make a suite:", []func(terminal) *cobra.Command{initCommand, importCommand}},
	{"Look closer:", []func(terminal) *cobra.Command{
		lintCommand, toolsCommand, recallCommand, explainCommand, tuneCommand,
	}},
	{"Serve:", []func(terminal) *cobra.Command{mockCommand, proxyCommand}},
}

// commonFlags names, for each command with many flags, those that most users need.
var commonFlags = map[string]string{
	"audit":   "mcp mcp-config app client model out max-calls format",
	"run":     "model mcp app case against min-pass record replay report dry-run",
	"sweep":   "counts model mcp app record replay report dry-run",
	"explain": "case model counts budget record dry-run",
	"tune":    "model writer rounds rename out record dry-run",
	"init":    "mcp app model cases append out dry-run",
	"lint":    "mcp app client target disable fail-on format",
	"recall":  "top by min-recall case",
}

// flagGroups sorts the other flags of those commands.
var flagGroups = []struct{ title, names string }{
	{"Where the tools come from", "mcp mcp-config mcp-env mcp-name mcp-skip mcp-timeout header app run-tools client"},
	{"The model", "model base-url api stream param judge config"},
	{"Which trials", "case tag repeat seed shard pick draw distractors with-distractors"},
	{"Gates", "against baseline min-pass margin scoring"},
	{"Trying other definitions", "variant only retrieve embedder retriever"},
	{"Speed and cost", "concurrency rpm timeout retries max-calls max-cost dry-run"},
	{"Stored answers", "record replay prune prune-all answers batch-out batch-in"},
	{"Output", "out report format verbose"},
}

// groupedFlags lays out a command's flags under headings, the common ones first.
func groupedFlags(command *cobra.Command) string {
	all := command.LocalFlags()
	common, isLarge := commonFlags[command.Name()]
	if !isLarge {
		return "Flags:\n" + all.FlagUsages()
	}
	var sections, shown []string
	add := func(title string, names []string) {
		group := pflag.NewFlagSet("", pflag.ContinueOnError)
		group.SortFlags = false
		for _, name := range names {
			if flag := all.Lookup(name); flag != nil && !slices.Contains(shown, name) {
				shown = append(shown, name)
				group.AddFlag(flag)
			}
		}
		if group.HasAvailableFlags() {
			sections = append(sections, title+":\n"+group.FlagUsages())
		}
	}
	add("Common flags", strings.Fields(common))
	for _, group := range flagGroups {
		add(group.title, strings.Fields(group.names))
	}
	var names []string
	all.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	add("Other flags", names)
	return strings.Join(sections, "\n")
}

func addCommands(root *cobra.Command, console terminal) {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const plain = "Flags:\n{{.LocalFlags.FlagUsages |"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), plain, "{{groupedFlags . |", 1))
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, build := range group.builds {
			command := build(console)
			command.GroupID = group.title
			command.Flags().SortFlags = false
			root.AddCommand(command)
		}
	}
}
