package suitewriter

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/load"
)

// ToolList returns the `tools` of a new suite at a path, or nil for none. It names the files that definitions came
// from, and leaves out what servers list, so that the suite does not run on a copy. Only the rest is written out.
func ToolList(path string, tools []*tool.Definition) *jsonx.Value {
	list := jsonx.NewArray()
	// references holds the path to each file that has been seen, or "" where the suite cannot name it.
	references := map[string]string{}
	for _, d := range tools {
		if tool.IsServed(d) {
			continue
		}
		file := tool.OriginOf(d).File
		if _, seen := references[file]; !seen {
			references[file] = reference(path, file, tools)
			if references[file] != "" {
				list.Items = append(list.Items, jsonx.NewString(references[file]))
			}
		}
		if references[file] == "" {
			list.Items = append(list.Items, jsonx.MustParse(string(tool.Bare(d))))
		}
	}
	switch {
	case len(list.Items) == 0 && len(tools) > 0:
		return nil
	case len(list.Items) == 1 && list.Items[0].Is(jsonx.String):
		return list.Items[0]
	}
	return list
}

// reference returns the path from a suite to a file, if that is a tool file that has none but these tools.
func reference(suite, file string, tools []*tool.Definition) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || load.IsSuite(file) || load.IsDesign(file) {
		return ""
	}
	listed, err := tool.ReadFile(file)
	isOther := func(d *tool.Definition) bool { return tool.Find(tools, d.Name) == nil }
	if err != nil || slices.ContainsFunc(listed, isOther) {
		return ""
	}
	from, _ := filepath.Abs(filepath.Dir(suite))
	to, _ := filepath.Abs(file)
	path, _ := filepath.Rel(from, to) // with no such path, the tools are written out
	return filepath.ToSlash(path)
}
