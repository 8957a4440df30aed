package wire

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Request is what a model is asked.
type Request struct {
	API    *API
	Model  string
	Stream bool
	// Params are further members. A case's own settings win over them, and null leaves a member out.
	Params map[string]json.RawMessage
	// Items is the conversation so far, in the API's form.
	Items [][]byte
	Tools []*tool.Definition
	// ToolChoice is "", auto, none, required or a tool's name.
	ToolChoice string
	Parallel   *bool
	// Format describes structured output.
	Format *tool.Definition
	// CacheTools asks the provider to cache the tools. That changes no answer, so recordings leave it out.
	CacheTools bool
	// IsForm is set where ToolChoice only spares the model a choice, and is not under test.
	IsForm bool
	// ToolsChangedAt is how many items there were when the conversation's tools last changed.
	ToolsChangedAt int
	// Conceded holds what the server has refused.
	Conceded Concession
}

// Forces reports whether a tool choice demands a call.
func Forces(choice string) bool { return choice != "" && choice != "auto" && choice != "none" }

// Append appends the request's document, as it is sent.
func (r *Request) Append(out []byte) []byte {
	sent := *r
	sent.CacheTools = r.CacheTools && !r.Conceded.Has(NoCacheMark)
	if r.IsForm && r.Conceded.Has(NoForce) {
		sent.ToolChoice = ""
	}
	if r.API.Adapt != nil {
		sent.Items = slices.Clone(r.Items)
		sent.Params = map[string]json.RawMessage{}
		maps.Copy(sent.Params, r.Params)
		r.API.Adapt(&sent)
	}
	if sent.CacheTools && r.API.MarkTools != nil {
		return r.API.AppendRequest(out, &sent, r.API.MarkTools(&sent))
	}
	return r.API.AppendRequest(out, &sent, r.API.EncodeTool)
}

// TextMessage writes a message of plain text as a suite has it.
func TextMessage(role, text string) []byte {
	return append(jsonx.AppendString([]byte(`{"role":"`+role+`","content":`), text), '}')
}

// Say adds a message of plain text.
func (r *Request) Say(role, text string) { r.Add(TextMessage(role, text)) }

// Add adds a message in the form of a suite's messages.
func (r *Request) Add(message []byte) { r.API.AddMessage(r, message) }

// AddTurn adds the assistant's turn as it came.
func (r *Request) AddTurn(reply *Reply) {
	if reply.Turn != nil {
		r.Items = append(r.Items, reply.Turn()...)
	}
}

// Answer adds the result of a call of a function or a custom tool.
func (r *Request) Answer(call Call, content string) { r.API.AddResult(r, call, content) }

// AnswerHosted adds the result of a hosted call that waits for one.
func (r *Request) AnswerHosted(call HostedCall, content string) {
	r.API.AddHostedResult(r, call, content)
}

// AppendDocument appends a document: the model, these items, the request's tools, and then the settings in the order
// of their names. A setting that is null is left out.
func (r *Request) AppendDocument(
	out []byte, items [][]byte, encodeTool func(*tool.Definition) []byte, settings map[string]json.RawMessage,
) []byte {
	out = jsonx.AppendString(append(out, `{"model":`...), r.Model)
	out = append(appendKey(out, r.API.ListKey), '[')
	for i, item := range items {
		out = append(jsonx.Separate(out, i), item...)
	}
	out = append(out, ']')
	if len(r.Tools) > 0 {
		out = append(out, `,"tools":[`...)
		for i, t := range r.Tools {
			out = append(jsonx.Separate(out, i), encodeTool(t)...)
		}
		out = append(out, ']')
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if string(settings[key]) != "null" {
			out = append(appendKey(out, key), settings[key]...)
		}
	}
	return append(out, '}')
}

func appendKey(out []byte, key string) []byte {
	return append(jsonx.AppendString(append(out, ','), key), ':')
}

// TextOf returns the text of a suite's message's content, which is a string or a list of parts.
func TextOf(content *jsonx.Value) string {
	var text strings.Builder
	text.WriteString(content.Str())
	for _, part := range content.List() {
		text.WriteString(part.Get("text").Str())
	}
	return text.String()
}
