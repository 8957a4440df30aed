package starter

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Open reads a suite to add cases to: for the given tools or, with none, for all its own.
// It refuses one that could not take them, before any is paid for.
func Open(path string, given []*tool.Definition) (*Suite, error) {
	if document.HasExtension(path, ".csv", ".tsv") {
		const advice = "cases are added to a suite, not to a spreadsheet; list this file under a suite's `cases`, " +
			"and give that suite to --out"
		return nil, document.Problem{File: path, Message: advice}
	}
	old, err := suitewriter.Open(path, given)
	if err != nil {
		return nil, err
	}
	if err := old.CheckLayout(); err != nil {
		return nil, err
	}
	tools := old.Suite.Tools
	if len(tools) == 0 {
		return nil, document.Problem{File: path, Message: "the suite has no `tools` to write cases for"}
	}
	lacking := slices.DeleteFunc(tool.Names(given), func(name string) bool { return tool.Find(tools, name) != nil })
	if len(lacking) > 0 {
		message := "the suite does not offer " + phrase.Some(lacking, 5) + "; add to its `tools` first"
		return nil, document.Problem{File: path, Message: message}
	}
	isOther := func(d *tool.Definition) bool { return len(given) > 0 && tool.Find(given, d.Name) == nil }
	return &Suite{Path: path, Tools: slices.DeleteFunc(slices.Clone(tools), isOther), old: old}, nil
}
