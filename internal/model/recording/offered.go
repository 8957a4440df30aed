package recording

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Offered returns the definitions in a recording's requests. Of two with one name, the later stands.
func Offered(path string) ([]*tool.Definition, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var tools []*tool.Definition
	var problems document.Problems
	previous := ""
	for exchange, err := range file.Traffic() {
		if err != nil {
			return nil, err
		}
		text := gjson.Get(exchange.Request, "tools").Raw
		if text == previous {
			continue
		}
		previous = text
		listed, _ := jsonx.ParseLoose([]byte(text))
		if !listed.Given() {
			continue
		}
		for _, d := range tool.Extract(document.Place(listed, jsonx.Position{}), path, problems.In(path)) {
			if i := slices.IndexFunc(tools, func(t *tool.Definition) bool { return t.Name == d.Name }); i >= 0 {
				tools[i] = d
			} else {
				tools = append(tools, d)
			}
		}
	}
	if len(tools) == 0 && len(problems) == 0 {
		problems.In(path)(jsonx.Position{}, "no request in this recording offers a tool")
	}
	return tools, problems.Err()
}
