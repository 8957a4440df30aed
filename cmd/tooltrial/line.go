package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/internal/client"
)

// rerunFlags are those that one case needs again. The report adds the case, the model, the count, the repeats and the seed.
var rerunFlags = []string{
	"base-url", "api", "stream", "param", "config", "variant", "pick", "distractors", "mcp", "replay", "answers", "scoring", "timeout",
}

// commandLine spells out the flags that were given and that keep accepts, without any secret.
func commandLine(command *cobra.Command, keep func(name string) bool) []string {
	words := []string{"tooltrial", command.Name()}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name == "header" || !keep(flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		if flag.Value.Type() == "stringSlice" {
			values = []string{strings.Join(values, ",")}
		}
		for _, value := range values {
			switch {
			case flag.Value.Type() == "bool":
				words = append(words, strings.TrimSuffix("--"+flag.Name+"="+value, "=true"))
			case flag.Name == "base-url" || flag.Name == "mcp":
				words = append(words, "--"+flag.Name, client.Public(value))
			default:
				words = append(words, "--"+flag.Name, value)
			}
		}
	})
	return words
}

func rerunLine(command *cobra.Command) []string {
	return commandLine(command, func(name string) bool { return slices.Contains(rerunFlags, name) })
}

func wholeLine(command *cobra.Command, args []string) []string {
	return slices.Insert(commandLine(command, func(string) bool { return true }), 2, args...)
}
