package anthropic

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// OwnsRequest leaves to Chat Completions a request of plain text, which is the same in both APIs.
func (codec) OwnsRequest(request gjson.Result) bool {
	if !request.Get("messages").IsArray() {
		return false
	}
	messages := request.Get("messages").Array()
	tools := request.Get("tools").Array()
	if slices.ContainsFunc(messages, isChatMessage) || slices.ContainsFunc(tools, isChatTool) {
		return false
	}
	// Training data has a system member too, but no limit on tokens.
	hasSettings := has(request, "max_tokens") && has(request, "system", "stop_sequences", "output_config")
	holdsOwnBlock := func(message gjson.Result) bool {
		return slices.ContainsFunc(message.Get("content").Array(), isOwnBlock)
	}
	return hasSettings || has(request, "anthropic_version") ||
		slices.ContainsFunc(tools, isOwnTool) || slices.ContainsFunc(messages, holdsOwnBlock)
}

// has reports whether any of these members is there, and not null.
func has(object gjson.Result, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return object.Get(key).Type != gjson.Null })
}

func isChatMessage(message gjson.Result) bool {
	role := message.Get("role").Str
	return role == "tool" || role == "function" || role == "developer" || has(message, "tool_calls", "function_call")
}

func isChatTool(t gjson.Result) bool { return has(t, "function") }

var datedType = lazy.Regexp(`_20\d{6}$`)

func isOwnTool(t gjson.Result) bool {
	return has(t, "input_schema", "mcp_server_name") || datedType().MatchString(t.Get("type").Str)
}

func isOwnBlock(block gjson.Result) bool {
	switch kind := block.Get("type").Str; kind {
	case "image", "document":
		return has(block, "source")
	case "thinking":
		return block.Get("signature").Exists() // Mistral's has none
	case "redacted_thinking":
		return true
	default:
		return strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result")
	}
}

var ownEvent = lazy.Regexp(`(?m)^event: ?message_start|"type"\s*:\s*"(message_start|content_block_start)"`)

// AsReply also takes a message as it is sent back, its blocks alone, and a message under "message", as agents log it.
func (codec) AsReply(text string) (body string, owned bool) {
	if wire.IsStream(text) {
		return text, ownEvent().MatchString(text)
	}
	if !wire.ValidJSON(text) {
		return "", false
	}
	message := gjson.Parse(text)
	if inner := message.Get("message"); inner.IsObject() {
		message = inner
	}
	content := message.Get("content")
	switch {
	case has(message, "choices") || isChatMessage(message):
		return "", false
	case message.Get("type").Str == "error" && has(message, "error.type"):
		return message.Raw, true
	case message.Get("stop_reason").Exists() && (content.IsArray() || message.Get("type").Str == "message"):
		return message.Raw, true
	case !content.IsArray():
		content = message
	}
	blocks := content.Array()
	if !slices.ContainsFunc(blocks, isOwnBlock) {
		return "", false
	}
	list := content.Raw
	if !content.IsArray() {
		list = "[" + list + "]"
	}
	return `{"content":` + list + `,"stop_reason":"end_turn"}`, true
}
