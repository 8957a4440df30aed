// Package chat is the codec of OpenAI's Chat Completions. Many servers speak it, each with habits of its own, so its
// decoder takes the most liberties. Suites hold messages in its form, so its encoder takes none.
package chat

import (
	"encoding/json"
	"math"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// API is Chat Completions.
var API = &wire.API{
	Name: "chat", Codec: codec{"chat/completions"}, Provider: openai.Provider,
	ListKey: "messages", Batches: true, NestsTools: true, Strictness: rules.ForOpenAI,
	Adapt: func(r *wire.Request) { r.MoveParam("max_completion_tokens", "max_output_tokens") },
	Cache: cacheRule,
}

// cacheRule is for requests with no mark, which too many servers of this API would refuse.
func cacheRule(model string) wire.CacheRule {
	if openai.NeedsCacheMark(model) {
		return wire.CacheRule{Never: math.MaxInt, Always: math.MaxInt}
	}
	return wire.CacheRule{Never: openai.LeastCached, Always: openai.LeastCached}
}

type codec struct{ openai.Endpoint }

func (codec) EncodeTool(d *tool.Definition) []byte { return tool.Nested.Of(d) }

func (codec) AddMessage(r *wire.Request, message []byte) { r.Items = append(r.Items, message) }

func (codec) AddResult(r *wire.Request, call wire.Call, content string) {
	item := `{"role":"tool","tool_call_id":` + jsonx.Quote(call.ID) + `,"content":` + jsonx.Quote(content) + `}`
	r.Items = append(r.Items, []byte(item))
}

// AddHostedResult has nothing to do, as no reply on this API holds a hosted call.
func (codec) AddHostedResult(*wire.Request, wire.HostedCall, string) {}

// Without this, a stream has no usage.
var streamDefaults = map[string]json.RawMessage{"stream_options": []byte(`{"include_usage":true}`)}

func (codec) AppendRequest(out []byte, r *wire.Request, encodeTool func(*tool.Definition) []byte) []byte {
	var defaults map[string]json.RawMessage
	if r.Stream {
		defaults = streamDefaults
	}
	settings := openai.Settings(r, defaults, `{"type":"function","function":{"name":%s}}`)
	if r.Format != nil {
		format := `{"type":"json_schema","json_schema":{` + openai.FormatMembers(r.Format) + `}}`
		settings["response_format"] = []byte(format)
	}
	return r.AppendDocument(out, r.Items, encodeTool, settings)
}
