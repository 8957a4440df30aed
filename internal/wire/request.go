// Package wire speaks Chat Completions and Responses in both directions. It
// repairs how a server carried a call, and never what the model got wrong.
package wire

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// API is one of the two protocols.
type API string

// The two APIs.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// MaxBody is the limit on one request, reply or stream, after decompression.
const MaxBody = 32 << 20

// Path returns the API's path below a base URL.
func (a API) Path() string {
	if a == Responses {
		return "responses"
	}
	return "chat/completions"
}

// APIOf tells the API from the end of a URL or path.
func APIOf(url string) (api API, known bool) {
	path, _, _ := strings.Cut(url, "?")
	for _, api := range []API{Chat, Responses} {
		if strings.HasSuffix(strings.TrimRight(path, "/"), "/"+api.Path()) {
			return api, true
		}
	}
	return "", false
}

// OwnKeys are the members of a request that a suite or a flag decides, and a parameter may not.
var OwnKeys = []string{"model", "messages", "input", "tools", "stream"}

// Request is what a model is asked. Recordings depend on how it is encoded.
type Request struct {
	API    API
	Model  string
	Stream bool
	// Params are further members. A case's own settings win over them, and null leaves a member out.
	Params map[string]json.RawMessage
	// Items is the conversation so far, in the API's form.
	Items      [][]byte
	Tools      []*tool.Definition
	ToolChoice string
	Parallel   *bool
	// Format describes structured output.
	Format *tool.Definition

	// former holds, by index, the items that older recordings have in another form, or lack (nil).
	former map[int][]byte
}

// Append appends the request's body.
func (r *Request) Append(out []byte) []byte { return r.AppendWith(out, r.API.Encode) }

// Encode returns a definition as the API takes it. The caller must not change the bytes.
func (a API) Encode(d *tool.Definition) []byte {
	if a == Responses {
		return tool.Responses(d)
	}
	return tool.Chat(d)
}

// AppendWith is Append with each tool written by encode.
func (r *Request) AppendWith(out []byte, encode func(*tool.Definition) []byte) []byte {
	out = jsonx.AppendString(append(out, `{"model":`...), r.Model)
	listKey := `,"messages":[`
	if r.API == Responses {
		listKey = `,"input":[`
	}
	out = append(out, listKey...)
	for i, item := range r.Items {
		out = append(jsonx.Separate(out, i), item...)
	}
	out = append(out, ']')
	if len(r.Tools) > 0 {
		out = append(out, `,"tools":[`...)
		for i, t := range r.Tools {
			out = append(jsonx.Separate(out, i), encode(t)...)
		}
		out = append(out, ']')
	}
	if settings := r.settings(); len(settings) > 0 {
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if string(settings[key]) != "null" {
				out = append(append(jsonx.AppendString(append(out, ','), key), ':'), settings[key]...)
			}
		}
	}
	return append(out, '}')
}

func (r *Request) settings() map[string]json.RawMessage {
	settings := map[string]json.RawMessage{}
	if r.Stream {
		settings["stream"] = []byte("true")
		if r.API == Chat {
			settings["stream_options"] = []byte(`{"include_usage":true}`)
		}
	}
	maps.Copy(settings, r.Params)
	if r.ToolChoice != "" {
		settings["tool_choice"] = r.choice()
	}
	if r.Parallel != nil {
		settings["parallel_tool_calls"] = strconv.AppendBool(nil, *r.Parallel)
	}
	if len(r.Tools) == 0 {
		// Without tools, OpenAI refuses both.
		delete(settings, "tool_choice")
		delete(settings, "parallel_tool_calls")
	}
	if r.Format != nil {
		r.addFormat(settings)
	}
	return settings
}

func (r *Request) choice() []byte {
	name := jsonx.Quote(r.ToolChoice)
	switch {
	case !Forces(r.ToolChoice) || r.ToolChoice == "required":
		return []byte(name)
	case r.API == Responses:
		return []byte(`{"type":"function","name":` + name + `}`)
	}
	return []byte(`{"type":"function","function":{"name":` + name + `}}`)
}

// Forces reports whether a tool choice demands a call.
func Forces(choice string) bool { return choice != "" && choice != "auto" && choice != "none" }

func (r *Request) addFormat(settings map[string]json.RawMessage) {
	members := `"name":` + jsonx.Quote(r.Format.Name)
	if r.Format.Description != "" {
		members += `,"description":` + jsonx.Quote(r.Format.Description)
	}
	members += `,"schema":` + string(r.Format.Parameters) + `,"strict":` + strconv.FormatBool(r.Format.Strict)
	if r.API == Chat {
		settings["response_format"] = []byte(`{"type":"json_schema","json_schema":{` + members + `}}`)
		return
	}
	text, _ := jsonx.Parse(settings["text"])
	if !text.Is(jsonx.Object) {
		text = jsonx.NewObject()
	}
	format, _ := jsonx.Parse([]byte(`{"type":"json_schema",` + members + `}`))
	settings["text"] = text.Set("format", format).Append(nil)
}

// Say adds a message.
func (r *Request) Say(role, text string) {
	r.Items = append(r.Items, append(jsonx.AppendString([]byte(`{"role":"`+role+`","content":`), text), '}'))
}

// Add adds a message given in Chat Completions form.
func (r *Request) Add(message []byte) {
	if r.API == Chat {
		r.Items = append(r.Items, message)
		return
	}
	v, _ := jsonx.Parse(message)
	role, content := v.Get("role").Str(), v.Get("content")
	switch {
	case role == "tool":
		r.Answer(v.Get("tool_call_id").Str(), textOf(content))
	case content.Is(jsonx.Array) && role != "assistant":
		parts := jsonx.NewArray()
		for _, part := range content.Items {
			parts.Items = append(parts.Items, inputPart(part))
		}
		r.Items = append(r.Items, jsonx.Pair("role", v.Get("role")).Add("content", parts).Append(nil))
	case textOf(content) != "" || v.Get("tool_calls") == nil:
		r.Say(role, cmp.Or(textOf(content), v.Get("refusal").Str()))
	}
	for _, call := range v.Get("tool_calls").List() {
		r.Items = append(r.Items, callItemOf(call).Append(nil))
	}
}

func textOf(content *jsonx.Value) string {
	var text strings.Builder
	text.WriteString(content.Str())
	for _, part := range content.List() {
		text.WriteString(part.Get("text").Str())
	}
	return text.String()
}

func inputPart(part *jsonx.Value) *jsonx.Value {
	switch part.Get("type").Str() {
	case "text":
		return jsonx.Pair("type", jsonx.NewString("input_text")).Add("text", part.Get("text"))
	case "image_url":
		image := part.Get("image_url")
		return jsonx.Pair("type", jsonx.NewString("input_image")).Add("image_url", cmp.Or(image.Get("url"), image)).Add("detail", image.Get("detail"))
	case "file":
		converted := jsonx.Pair("type", jsonx.NewString("input_file"))
		converted.Members = append(converted.Members, part.Get("file").Fields()...)
		return converted
	}
	return part
}

// Size is enough room for most of the request's body, so that encoding it seldom copies.
func (r *Request) Size() int {
	size := 512
	for _, item := range r.Items {
		size += len(item) + 1
	}
	for _, t := range r.Tools {
		size += len(r.API.Encode(t)) + 1
	}
	return size
}
