package tool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// This file treats a server's tools as MCP clients do, whether they come from the server or from a file.

// InstructionsKey holds a server's instructions in a tool file, on the first of that server's tools.
const InstructionsKey = "server_instructions"

// Instructions returns those of the servers that some tools belong to, each under a heading, or "".
// Of two versions of one server's, the first stands.
func Instructions(tools []*Definition) string {
	byServer := map[string]string{}
	for _, d := range tools {
		if server := toolname.Server(d.Name); detailsOf(d).instructions != "" && byServer[server] == "" {
			byServer[server] = detailsOf(d).instructions
		}
	}
	var parts []string
	for _, server := range slices.Sorted(maps.Keys(byServer)) {
		parts = append(parts, strings.TrimSpace("# Instructions of the MCP server "+server)+"\n\n"+byServer[server])
	}
	return strings.Join(parts, "\n\n")
}

// Instruct gives the tools that a server has just listed its instructions.
func Instruct(tools []*Definition, instructions string) {
	for _, d := range tools {
		detailsOf(d).instructions = strings.TrimSpace(instructions)
	}
}

// shareInstructions gives each of a file's tools the instructions that stand on any with the same server's prefix.
func shareInstructions(tools []*Definition) {
	byServer := map[string]string{}
	for _, d := range tools {
		server := toolname.Server(d.Name)
		byServer[server] = cmp.Or(byServer[server], detailsOf(d).instructions)
	}
	for _, d := range tools {
		detailsOf(d).instructions = byServer[toolname.Server(d.Name)]
	}
}

// Instructing returns a shape that also writes each server's instructions, on the first of its tools that it is given.
func Instructing(shape func(*Definition) []byte) func(*Definition) []byte {
	written := map[string]bool{}
	return func(d *Definition) []byte {
		server := toolname.Server(d.Name)
		if detailsOf(d).instructions == "" || written[server] {
			return shape(d)
		}
		written[server] = true
		v, _ := jsonx.ParseLoose(shape(d)) // we wrote it
		return v.Set(InstructionsKey, jsonx.NewString(detailsOf(d).instructions)).Append(nil)
	}
}

const cautionAppOnly = `a tool whose _meta.ui.visibility lacks "model" is not offered, as MCP clients hide it`

// Hidden words which tools were left out beside these, or is "".
func Hidden(tools []*Definition) string {
	var cautions []string
	for _, d := range tools {
		isOther := func(caution string) bool { return !strings.HasPrefix(caution, cautionAppOnly) }
		cautions = append(cautions, slices.DeleteFunc(slices.Clone(detailsOf(d).cautions), isOther)...)
	}
	return strings.Join(cautions, "; ")
}

// isAppOnly reports whether a tool is only for its server's own user interface.
func isAppOnly(v *jsonx.Value) bool {
	visibility := v.At("/_meta/ui/visibility")
	isModel := func(who *jsonx.Value) bool { return who.Str() == "model" }
	return visibility.Is(jsonx.Array) && !slices.ContainsFunc(visibility.Items, isModel)
}

var separators = strings.NewReplacer(".", "_", "/", "_")

// Fitted returns an MCP tool's name as clients give it to a model, without the characters that only MCP allows.
func Fitted(name string) string { return separators.Replace(name) }

// ChangesThings reports whether a tool's annotations say that it does more than read.
func ChangesThings(d *Definition) bool {
	hints := OriginOf(d).Source.Get("annotations")
	return hints.Get("readOnlyHint").False() || hints.Get("destructiveHint").True() && !hints.Get("readOnlyHint").True()
}

// InstructionsOf returns those of a tool's server, as the server wrote them.
func InstructionsOf(d *Definition) string { return detailsOf(d).instructions }
