package anthropic

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// answerTokens is the default of max_tokens, which the API requires.
const answerTokens = 8192

func (codec) EncodeTool(d *tool.Definition) []byte { return tool.Anthropic.Of(d) }

func (codec) AppendRequest(out []byte, r *wire.Request, encodeTool func(*tool.Definition) []byte) []byte {
	settings := map[string]json.RawMessage{"max_tokens": defaultMaxTokens(r)}
	if r.Stream {
		settings["stream"] = []byte("true")
	}
	maps.Copy(settings, r.Params)
	system, items := cutSystem(r.Items)
	if system != nil {
		settings["system"] = system.Append(nil)
	}
	if choice := toolChoice(r); choice != nil {
		settings["tool_choice"] = choice.Append(nil)
	}
	if len(r.Tools) == 0 {
		delete(settings, "tool_choice")
	}
	if r.Format != nil {
		// The user's own output_config, such as its effort, stays beside the format.
		format := typed("json_schema").Add("schema", tool.SchemaOf(r.Format).Source())
		settings["output_config"] = param(r, "output_config").Set("format", format).Append(nil)
	}
	return r.AppendDocument(out, joinResults(items), encodeTool, settings)
}

// param returns a copy of a parameter that is an object, or an empty object.
func param(r *wire.Request, name string) *jsonx.Value { return wire.Object(string(r.Params[name])) }

// defaultMaxTokens leaves room for an answer after the budget for thinking, which counts against the limit.
func defaultMaxTokens(r *wire.Request) []byte {
	budget, _ := strconv.ParseUint(param(r, "thinking").Get("budget_tokens").Plain(), 10, 31)
	return strconv.AppendUint(nil, budget+answerTokens, 10)
}

// toolChoice puts the case's settings over the parameter. It returns nil where the case has none.
func toolChoice(r *wire.Request) *jsonx.Value {
	if r.ToolChoice == "" && r.Parallel == nil {
		return nil
	}
	const serial = "disable_parallel_tool_use"
	given := param(r, "tool_choice")
	var choice *jsonx.Value
	switch {
	case r.ToolChoice == "" && given.Get("type") != nil:
		choice = given.Without(serial)
	case r.ToolChoice == "" || r.ToolChoice == "auto":
		choice = typed("auto")
	case r.ToolChoice == "none":
		choice = typed("none")
	case r.ToolChoice == "required":
		choice = typed("any")
	default:
		choice = typed("tool").Add("name", jsonx.NewString(r.ToolChoice))
	}
	switch {
	case choice.Get("type").Str() == "none":
		return choice // it has no other member
	case r.Parallel != nil:
		return choice.Add(serial, jsonx.NewBool(!*r.Parallel))
	}
	return choice.Add(serial, given.Get(serial))
}

// cutSystem takes the system messages that open a conversation, which the API wants apart from it.
func cutSystem(items [][]byte) (system *jsonx.Value, rest [][]byte) {
	var contents []*jsonx.Value
	for len(items) > 0 && bytes.HasPrefix(items[0], []byte(`{"role":"system",`)) {
		contents = append(contents, wire.Object(string(items[0])).Get("content"))
		items = items[1:]
	}
	switch len(contents) {
	case 0:
		return nil, items
	case 1:
		return contents[0], items
	}
	system = jsonx.NewArray()
	for _, content := range contents {
		system.Items = append(system.Items, blocksOf(content)...)
	}
	return system, items
}

// joinResults puts all results of a turn in one message: split up, they teach the model to stop calling in parallel.
func joinResults(items [][]byte) [][]byte {
	const head, tail = `{"role":"user","content":[`, `]}`
	isResult := func(item []byte) bool { return bytes.HasPrefix(item, []byte(head+`{"type":"tool_result"`)) }
	var joined [][]byte
	for i, item := range items {
		if i == 0 || !isResult(item) || !isResult(items[i-1]) {
			joined = append(joined, item)
			continue
		}
		last := &joined[len(joined)-1]
		*last = slices.Concat(bytes.TrimSuffix(*last, []byte(tail)), []byte(","), item[len(head):])
	}
	return joined
}
