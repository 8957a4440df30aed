package sent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// headersKey holds the headers in a document, so that a recording tells requests apart by them. No body has it.
const headersKey = `,"$headers":`

// Asked returns the request for the asker, with these texts in the place of their marks. Its items follow the
// program's own, and its tools take the place of the program's.
func (r *Request) Asked(model *runfile.Model, system, prompt string) *wire.Request {
	body := r.body
	if system != "" && !bytes.Contains(r.Stored.Request, []byte(systemMark)) {
		body = r.withSystem()
	}
	texts := strings.NewReplacer(systemMark, system, promptMark, prompt)
	c := codec{Codec: r.API.Codec, sent: r, body: body.MapStrings(texts.Replace), texts: map[*tool.Definition][]byte{}}
	for _, e := range r.entries {
		c.texts[e.standIn] = e.text
	}
	if !model.Own && body.Get("model") != nil {
		c.body.Set("model", jsonx.NewString(cmp.Or(model.ID, model.Name)))
	}
	api := *r.API
	api.Codec = c
	api.Headers = r.Stored.Headers
	api.Adapt = nil
	api.MarkTools = nil
	return &wire.Request{API: &api, Model: c.body.Get("model").Str(), Params: model.Params, Tools: r.Tools}
}

// encoded returns the document that the API's own codec makes of some items and parameters.
func (r *Request) encoded(items [][]byte, params map[string]json.RawMessage) *jsonx.Value {
	plain := &wire.Request{API: r.API, Model: r.Model(), Items: items, Params: params}
	return wire.Object(string(plain.Append(nil)))
}

// withSystem returns the body with a place for a system prompt, where the program sent none.
func (r *Request) withSystem() *jsonx.Value {
	alone := &wire.Request{API: r.API}
	alone.Say("system", systemMark)
	body := r.body.Without()
	for _, member := range r.encoded(alone.Items, nil).Members {
		switch {
		case !strings.Contains(member.Value.String(), systemMark):
		case member.Key == r.API.ListKey:
			body.Set(member.Key, jsonx.NewArray(slices.Concat(member.Value.Items, messages(body.Get(member.Key)))...))
		default:
			body.Set(member.Key, member.Value)
		}
	}
	return body
}

// messages returns a conversation's items. On Responses it may be a bare text.
func messages(list *jsonx.Value) []*jsonx.Value {
	if list.Is(jsonx.String) {
		return []*jsonx.Value{jsonx.Pair("role", jsonx.NewString("user")).Add("content", list)}
	}
	return list.List()
}

// codec writes a program's request. It adds none of our own defaults, and leaves a case's settings to the program.
type codec struct {
	wire.Codec
	sent  *Request
	body  *jsonx.Value
	texts map[*tool.Definition][]byte
}

func (c codec) EncodeTool(d *tool.Definition) []byte {
	if text, isStandIn := c.texts[d]; isStandIn {
		return text
	}
	return c.Codec.EncodeTool(d)
}

func (c codec) AppendRequest(out []byte, r *wire.Request, encodeTool func(*tool.Definition) []byte) []byte {
	body := c.withParams(r.Params)
	if key := c.sent.API.ListKey; len(r.Items) > 0 {
		added := c.sent.encoded(r.Items, nil).Get(key).Items
		body.Set(key, jsonx.NewArray(slices.Concat(messages(body.Get(key)), added)...))
	}
	tools := c.sent.listing(r.Tools)
	if len(tools) == 0 && len(c.sent.entries) > 0 {
		body = body.Without("tool_choice", "parallel_tool_calls", "toolConfig") // they are refused without tools
	}
	if len(tools) == 0 && !c.sent.API.IsSide() {
		body = body.Without("tools")
	}
	out = append(out, '{')
	for i, member := range body.Members {
		out = append(jsonx.AppendString(jsonx.Separate(out, i), member.Key), ':')
		if member.Key != "tools" || len(tools) == 0 {
			out = member.Value.Append(out)
			continue
		}
		out = append(out, '[')
		for i, d := range tools {
			out = append(jsonx.Separate(out, i), encodeTool(d)...)
		}
		out = append(out, ']')
	}
	if headers := c.sent.Stored.Headers; len(headers) > 0 {
		text, _ := jsonx.Marshal(headers) // they are texts
		out = append(append(out, headersKey...), text...)
	}
	return append(out, '}')
}

// withParams returns a copy of the body with the user's parameters, each where the API has it.
func (c codec) withParams(params map[string]json.RawMessage) *jsonx.Value {
	body := c.body.Without()
	if len(params) == 0 {
		return body
	}
	defaults := c.sent.encoded(nil, nil)
	for _, member := range c.sent.encoded(nil, params).Members {
		own := body.Get(member.Key)
		_, isGiven := params[member.Key]
		switch {
		case isGiven:
			body.Set(member.Key, member.Value)
		case defaults.Get(member.Key) != nil && jsonx.Equal(member.Value, defaults.Get(member.Key)):
		case own.Is(jsonx.Object):
			merged := own.Without(member.Value.Keys()...)
			merged.Members = append(merged.Members, member.Value.Members...)
			body.Set(member.Key, merged)
		default:
			body.Set(member.Key, member.Value)
		}
	}
	return body.Keep(func(key string) bool { return string(params[key]) != "null" })
}

func (c codec) Post(document []byte) (path string, body []byte) {
	end := len(document) - len("}")
	if len(c.sent.Stored.Headers) > 0 {
		end = bytes.LastIndex(document, []byte(headersKey))
	}
	filled := []byte(c.sent.filled(string(document[:end])))
	for _, member := range c.sent.launch.unseen {
		if !gjson.GetBytes(document, member.Key).Exists() {
			filled = member.Value.Append(append(jsonx.AppendString(append(filled, ','), member.Key), ':'))
		}
	}
	return c.Codec.Post(append(filled, '}'))
}
