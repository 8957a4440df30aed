// Package responses is the codec of OpenAI's Responses API. It sends the whole conversation each time, and never
// relies on what the server stores, so that a request stands alone in a recording.
package responses

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// API is Responses.
var API = &wire.API{
	Name: "responses", Codec: codec{"responses"}, Provider: openai.Provider,
	ListKey: "input", Batches: true, StrictByDefault: true, TextResults: true,
	SearchTool: tool.Hosted(searchTool, ""), SearchesByName: true,
	Strictness: rules.ForOpenAI, Adapt: adapt, Cache: cacheRule,
}

type codec struct{ openai.Endpoint }

func (codec) EncodeTool(d *tool.Definition) []byte { return tool.Flat.Of(d) }

func (codec) AppendRequest(out []byte, r *wire.Request, encodeTool func(*tool.Definition) []byte) []byte {
	settings := openai.Settings(r, nil, `{"type":"function","name":%s}`)
	if r.Format != nil {
		// The user's own text setting, such as its verbosity, stays beside the format.
		format := wire.Object(`{"type":"json_schema",` + openai.FormatMembers(r.Format) + `}`)
		settings["text"] = wire.Object(string(settings["text"])).Set("format", format).Append(nil)
	}
	return r.AppendDocument(out, r.Items, encodeTool, settings)
}

func (c codec) AddMessage(r *wire.Request, message []byte) {
	v, _ := jsonx.Parse(message)
	role := v.Get("role").Str()
	content := v.Get("content")
	text := wire.TextOf(content)
	switch {
	case role == "tool":
		c.AddResult(r, wire.Call{ID: v.Get("tool_call_id").Str()}, text)
	case content.Is(jsonx.Array) && role != "assistant":
		parts := jsonx.NewArray()
		for _, part := range content.Items {
			parts.Items = append(parts.Items, inputPart(part))
		}
		r.Items = append(r.Items, jsonx.Pair("role", v.Get("role")).Add("content", parts).Append(nil))
	case text != "" || v.Get("tool_calls") == nil:
		r.Items = append(r.Items, wire.TextMessage(role, cmp.Or(text, v.Get("refusal").Str())))
	}
	for _, call := range v.Get("tool_calls").List() {
		r.Items = append(r.Items, callItemOf(call).Append(nil))
	}
}

func typed(kind string) *jsonx.Value { return jsonx.Pair("type", jsonx.NewString(kind)) }

func inputPart(part *jsonx.Value) *jsonx.Value {
	switch part.Get("type").Str() {
	case "text":
		return typed("input_text").Add("text", part.Get("text"))
	case "image_url":
		image := part.Get("image_url")
		return typed("input_image").Add("image_url", cmp.Or(image.Get("url"), image)).Add("detail", image.Get("detail"))
	case "file":
		converted := typed("input_file")
		converted.Members = append(converted.Members, part.Get("file").Fields()...)
		return converted
	}
	return part
}

// callItemOf turns an entry of a message's tool_calls into an item.
func callItemOf(call *jsonx.Value) *jsonx.Value {
	if custom := call.Get("custom"); custom.Get("name").Str() != "" {
		return typed("custom_tool_call").Add("call_id", call.Get("id")).
			Add("name", custom.Get("name")).Add("input", custom.Get("input"))
	}
	function := call.Get("function")
	return typed("function_call").Add("call_id", call.Get("id")).
		Add("name", function.Get("name")).Add("arguments", function.Get("arguments"))
}
