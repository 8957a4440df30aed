package gemini

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// A request has an item for each message and each result. These are how the items start that arrange has work with.
const (
	systemStart = `{"role":"system"`
	modelStart  = `{"role":"model"`
	resultStart = `{"role":"user","parts":[{"functionResponse"`
)

func startsWith(item []byte, start string) bool { return bytes.HasPrefix(item, []byte(start)) }

func content(role string, parts ...*jsonx.Value) []byte {
	return jsonx.Pair("role", jsonx.NewString(role)).Add("parts", jsonx.NewArray(parts...)).Append(nil)
}

func partsIn(item []byte) []*jsonx.Value { return wire.Object(string(item)).Get("parts").List() }

func (codec) AddMessage(r *wire.Request, message []byte) {
	v := wire.Object(string(message))
	role := v.Get("role").Str()
	if role == "tool" {
		call := wire.Call{ID: v.Get("tool_call_id").Str(), Name: v.Get("name").Str()}
		addResult(r, call, resultText(v.Get("content")), mediaParts(v.Get("content")))
		return
	}
	parts := contentParts(v.Get("content"))
	switch {
	case isSystem(role):
		role = "system"
	case role == "assistant":
		role = "model"
		parts = append(parts, contentParts(v.Get("refusal"))...)
		parts = append(parts, callParts(v.Get("tool_calls").List())...)
	}
	if len(parts) > 0 { // Gemini refuses a turn with none
		r.Items = append(r.Items, content(role, parts...))
	}
}

func isSystem(role string) bool { return role == "system" || role == "developer" }

// resultText reads a result that is text, parts, or the tool's own data.
func resultText(result *jsonx.Value) string {
	if result.Is(jsonx.Object) || result.Is(jsonx.Array) && !isParts(result) {
		return result.String()
	}
	return wire.TextOf(result)
}

func callParts(entries []*jsonx.Value) []*jsonx.Value {
	var parts []*jsonx.Value
	for i, entry := range entries {
		arguments, _ := argumentsIn(entry)
		call := jsonx.NewObject().Add("name", entry.At("/function/name")).Add("args", arguments)
		part := jsonx.Pair("functionCall", call.Add("id", entry.Get("id")))
		// Google's compatible endpoint keeps a signature here. Of parallel calls, only the first has one.
		signature := entry.At("/extra_content/google/thought_signature")
		if i == 0 {
			signature = cmp.Or(signature, jsonx.NewString(dummySignature))
		}
		parts = append(parts, part.Add("thoughtSignature", signature))
	}
	return parts
}

func argumentsIn(entry *jsonx.Value) (arguments *jsonx.Value, ok bool) {
	given := entry.At("/function/arguments")
	if !given.Given() {
		return jsonx.NewObject(), true
	}
	return asArgs(given.Plain())
}

// asArgs reports whether arguments are an object, the only kind that Gemini can carry.
func asArgs(text string) (arguments *jsonx.Value, ok bool) {
	v, _ := jsonx.Parse([]byte(cmp.Or(strings.TrimSpace(text), "{}")))
	if !v.Is(jsonx.Object) {
		return jsonx.NewObject(), false
	}
	return v, true
}

func (codec) AddResult(r *wire.Request, call wire.Call, content string) {
	addResult(r, call, content, nil)
}

// AddHostedResult has nothing to do, as Gemini runs its own tools itself.
func (codec) AddHostedResult(*wire.Request, wire.HostedCall, string) {}

func addResult(r *wire.Request, call wire.Call, text string, media []*jsonx.Value) {
	made := answered(r.Items, call)
	result := jsonx.Pair("name", jsonx.NewString(cmp.Or(made.Get("name").Str(), call.Name)))
	if id := made.Get("id"); id.Str() != "" {
		result.Add("id", id)
	}
	result.Add("response", response(text))
	if len(media) > 0 {
		result.Add("parts", jsonx.NewArray(media...))
	}
	r.Items = append(r.Items, content("user", jsonx.Pair("functionResponse", result)))
}

// answered finds a call as the last turn has it: by its id, and by its position where that id is of our making.
func answered(items [][]byte, call wire.Call) *jsonx.Value {
	position := 0
	for _, item := range slices.Backward(items) {
		if startsWith(item, resultStart) {
			position++
		}
		if !startsWith(item, modelStart) {
			continue
		}
		calls := callsIn(item)
		if i := indexOfID(calls, call.ID); i >= 0 {
			return calls[i]
		}
		if position < len(calls) && calls[position].Get("name").Str() == call.Name {
			return calls[position]
		}
		break
	}
	return nil
}

func callsIn(turn []byte) []*jsonx.Value {
	var calls []*jsonx.Value
	for _, part := range partsIn(turn) {
		if call := part.First("functionCall", "function_call"); call != nil {
			calls = append(calls, call)
		}
	}
	return calls
}

func indexOfID(calls []*jsonx.Value, id string) int {
	return slices.IndexFunc(calls, func(call *jsonx.Value) bool { return id != "" && call.Get("id").Str() == id })
}

// response returns a result as the object that it must be.
func response(text string) *jsonx.Value {
	v, _ := jsonx.Parse([]byte(text))
	switch {
	case v.Is(jsonx.Object):
		return v
	case v.Is(jsonx.Array):
		return jsonx.Pair("output", v)
	}
	return jsonx.Pair("output", jsonx.NewString(text))
}
