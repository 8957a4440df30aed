package retrieval

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Text returns what the built-in retrievers read of a tool: its name, its description and its parameters' names.
func Text(d *tool.Definition) string {
	return d.Name + " " + d.Description + " " + parameterNames(d)
}

func parameterNames(d *tool.Definition) string {
	var names []string
	for name := range gjson.GetBytes(d.Parameters, "properties").ForEach {
		names = append(names, name.Str)
	}
	return strings.Join(names, " ")
}
