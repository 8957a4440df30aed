package anthropic

import (
	"cmp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (codec) AddMessage(r *wire.Request, message []byte) {
	v := wire.Object(string(message))
	role := v.Get("role").Str()
	content := contentOf(v.Get("content"))
	switch role {
	case "tool":
		result := resultBlock(historyID(v.Get("tool_call_id").Str()), content)
		addItem(r, "user", jsonx.NewArray(result.Add("is_error", v.Get("is_error"))))
	case "assistant":
		addAssistant(r, v, content)
	case "system", "developer":
		if len(blocksOf(content)) > 0 {
			addItem(r, "system", content)
		}
	default:
		addItem(r, role, content)
	}
}

func (codec) AddResult(r *wire.Request, call wire.Call, content string) {
	addItem(r, "user", jsonx.NewArray(resultBlock(call.ID, jsonx.NewString(content))))
}

// AddHostedResult answers a member of a toolset, the only hosted call that waits for the client.
func (codec) AddHostedResult(r *wire.Request, call wire.HostedCall, content string) {
	family := jsonx.NewString(strings.TrimSuffix(call.Type, toolsetSuffix))
	addItem(r, "user", jsonx.NewArray(resultBlock(call.ID, jsonx.NewString(content)).Add("toolset_name", family)))
}

func addItem(r *wire.Request, role string, content *jsonx.Value) {
	r.Items = append(r.Items, jsonx.Pair("role", jsonx.NewString(role)).Add("content", content).Append(nil))
}

func resultBlock(id string, content *jsonx.Value) *jsonx.Value {
	return typed("tool_result").Add("tool_use_id", jsonx.NewString(id)).Add("content", content)
}

// addAssistant leaves out a turn that says nothing, which the API refuses.
func addAssistant(r *wire.Request, message, content *jsonx.Value) {
	blocks := blocksOf(content)
	if len(blocks) == 0 {
		blocks = blocksOf(message.Get("refusal"))
	}
	for _, entry := range message.Get("tool_calls").List() {
		id := jsonx.NewString(historyID(entry.Get("id").Str()))
		name := entry.First("function", "custom").Get("name")
		input := cmp.Or(inputOf(entry), jsonx.NewObject())
		blocks = append(blocks, typed("tool_use").Add("id", id).Add("name", name).Add("input", input))
	}
	if len(blocks) > 0 {
		addItem(r, "assistant", jsonx.NewArray(blocks...))
	}
}

// inputOf returns the arguments of an entry of tool_calls, or nil if they are no object.
func inputOf(entry *jsonx.Value) *jsonx.Value {
	if entry.At("/custom/name").Str() != "" {
		return nil
	}
	arguments := entry.At("/function/arguments")
	if !arguments.Given() || strings.TrimSpace(arguments.Plain()) == "" {
		return jsonx.NewObject()
	}
	if input, _ := jsonx.ParseLoose([]byte(arguments.Plain())); input.Is(jsonx.Object) {
		return input
	}
	return nil
}

var plainID = lazy.Regexp(`^[a-zA-Z0-9_-]+$`)

// historyID replaces another provider's id, such as functions.add:0, whose characters Anthropic may refuse.
func historyID(id string) string {
	if plainID().MatchString(id) {
		return id
	}
	return "toolu_" + stable.Hash(id)
}

// contentOf converts a suite's content. Text stays a string, and parts become blocks.
func contentOf(content *jsonx.Value) *jsonx.Value {
	if !content.Given() {
		return jsonx.NewString("")
	}
	if !content.Is(jsonx.Array) {
		return jsonx.NewString(content.Plain())
	}
	blocks := jsonx.NewArray()
	for _, part := range content.Items {
		block, _ := blockOf(part)
		if !isEmptyText(block) {
			blocks.Items = append(blocks.Items, block)
		}
	}
	return blocks
}

// isEmptyText finds a block that the API refuses, although a reply may hold one.
func isEmptyText(block *jsonx.Value) bool {
	return block.Get("type").Str() == "text" && block.Get("text").Str() == ""
}

// blocksOf returns converted content as blocks.
func blocksOf(content *jsonx.Value) []*jsonx.Value {
	if content.Str() != "" {
		return []*jsonx.Value{textBlock(content.Str())}
	}
	return content.List()
}
