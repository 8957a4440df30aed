package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// rerunFlags are those that one case needs again. The report adds the case, model and count, and gives --only,
// --repeat and --seed their values.
var rerunFlags = []string{
	"base-url", "api", "stream", "param", "config", "variant", "pick", "distractors",
	"mcp", "mcp-config", "mcp-env", "mcp-name", "mcp-skip", "header", "replay", "answers", "scoring", "timeout",
	"retrieve", "embedder", "retriever", "draw", "app", "run-tools", "client", "judge",
	"only", "repeat", "seed",
}

// A command line is shown with the values of these types and flags. Any other value is withheld.
var (
	harmlessTypes = []string{"bool", "int", "int64", "uint64", "float64", "number", "duration"}
	harmlessFlags = []string{
		// Files.
		"answers", "baseline", "batch-in", "batch-out", "config", "distractors", "out", "record", "replay", "report",
		"mcp-config", "script", "tools", "variant",
		// Names that results hold anyway.
		"against", "by", "case", "client", "judge", "mcp-name", "mcp-skip", "model", "only", "retrieve", "tag",
		"writer",
		// Counts and rules.
		"counts", "disable", "listen", "shard", "target", "top",
	}
)

// partlyShown holds the flags that may carry a secret, and how to show the rest of their values.
var partlyShown = map[string]func(value string) string{
	"app":       withhold.App,
	"base-url":  withhold.Address,
	"embedder":  settings.ShownEmbedder,
	"header":    withhold.Header,
	"mcp":       withhold.Server,
	"mcp-env":   withhold.Variable,
	"param":     settings.ShownParam,
	"retriever": settings.ShownRetriever,
}

func isHarmless(flag *pflag.Flag) bool {
	return slices.Contains(harmlessTypes, flag.Value.Type()) || slices.Contains(harmlessFlags, flag.Name) ||
		flag.Annotations[choices] != nil
}

func shownValue(flag *pflag.Flag, value string) string {
	if value == "" || isHarmless(flag) {
		return value
	}
	if show, known := partlyShown[flag.Name]; known {
		return show(value)
	}
	return withhold.Placeholder
}

// valuesOf returns a flag's value for each time that it must be written.
func valuesOf(flag *pflag.Flag) []string {
	list, isList := flag.Value.(pflag.SliceValue)
	switch {
	case !isList:
		return []string{flag.Value.String()}
	case flag.Value.Type() == "stringSlice":
		return []string{strings.Join(list.GetSlice(), ",")}
	}
	return list.GetSlice()
}

// commandLine spells out the flags that were given and that keep accepts, with placeholders for what may be secret.
func commandLine(command *cobra.Command, keep func(name string) bool) []string {
	words := []string{"tooltrial", command.Name()}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if !keep(flag.Name) || isInOrder(flag) {
			return
		}
		for _, value := range valuesOf(flag) {
			if flag.Value.Type() == "bool" {
				words = append(words, strings.TrimSuffix("--"+flag.Name+"="+value, "=true"))
			} else {
				words = append(words, "--"+flag.Name, shownValue(flag, value))
			}
		}
	})
	return append(words, inOrderWords(command, keep)...)
}

func isInOrder(flag *pflag.Flag) bool {
	_, ordered := flag.Value.(inOrder)
	return ordered
}

// inOrderWords reads the process's arguments again, for the flags that keep neither their values nor their order.
func inOrderWords(command *cobra.Command, keep func(name string) bool) []string {
	if !command.Flags().Changed("mcp") {
		return nil
	}
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.AddFlagSet(command.Flags())
	var words []string
	// The arguments have been parsed once without an error.
	_ = again.ParseAll(os.Args[1:], func(flag *pflag.Flag, value string) error {
		if keep(flag.Name) && isInOrder(flag) {
			words = append(words, "--"+flag.Name, shownValue(flag, value))
		}
		return nil
	})
	return words
}

func rerunLine(command *cobra.Command) []string {
	return commandLine(command, func(name string) bool { return slices.Contains(rerunFlags, name) })
}

func serverWords(command *cobra.Command) []string {
	isForServers := func(name string) bool {
		return strings.HasPrefix(name, "mcp") || name == "header" ||
			name == "app"
	}
	return commandLine(command, isForServers)[2:]
}

func wholeLine(command *cobra.Command, args []string) []string {
	return slices.Insert(commandLine(command, func(string) bool { return true }), 2, args...)
}
