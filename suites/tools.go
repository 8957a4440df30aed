package suites

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/examples"
	"github.com/tooltrial/tooltrial/suites/internal/distractors"
)

// ReadTools returns the definitions in a tool file of any shape. The name
// "builtin" stands for the distractors that ship with tooltrial.
func ReadTools(path string) ([]*Tool, error) {
	if path == builtin {
		return distractors.Builtin(), nil
	}
	return tool.ReadFile(path)
}

// readToolFile reads a tool file that the suite names. An example's is in the binary, whatever the folder holds.
func (p *parser) readToolFile(path string) ([]*Tool, error) {
	if !strings.HasPrefix(p.file, examples.Prefix) {
		return tool.ReadFile(path)
	}
	text, err := fs.ReadFile(examples.Files(), path)
	if err != nil {
		return nil, err
	}
	return tool.ParseFile(examples.Prefix+path, text)
}

// ToolsFrom returns the definitions in values that encode as JSON in a shape
// that a tool file may have: openai-go's parameters for either API, a list of
// their tools, or an MCP tool list. A []byte is taken as JSON.
func ToolsFrom(values ...any) ([]*Tool, error) {
	var tools []*Tool
	var problems document.Problems
	for _, value := range values {
		if one, isTool := value.(*Tool); isTool {
			value = []*Tool{one}
		}
		if ready, areTools := value.([]*Tool); areTools {
			tools = append(tools, ready...)
			continue
		}
		v, err := fromGo(value)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%T", value)
		found := tool.Extract(v, name, problems.In(name))
		if len(found) == 0 {
			problems.In(name)(v.Position, "no tool definition found here")
		}
		tools = append(tools, found...)
	}
	return tools, problems.Err()
}

func fromGo(value any) (*jsonx.Value, error) {
	text, err := asJSON(value)
	if err != nil {
		return nil, err
	}
	v, err := jsonx.Parse(text)
	if err != nil {
		return nil, err
	}
	return document.Place(v, jsonx.Position{}), nil
}

func asJSON(value any) ([]byte, error) {
	if text, isText := value.([]byte); isText {
		return text, nil
	}
	return json.Marshal(value)
}

const builtin = "builtin"
