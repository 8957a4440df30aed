// Package openai holds what the codecs of Chat Completions and Responses share. It is no API of its own.
package openai

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Provider is OpenAI, whose variables also serve every server that is compatible with it.
var Provider = &wire.Provider{
	Name:            "OpenAI",
	Address:         "https://api.openai.com/v1",
	AddressVariable: "OPENAI_BASE_URL",
	KeyVariables:    []string{"OPENAI_API_KEY"},
	HeadersVariable: "OPENAI_CUSTOM_HEADERS",
}

// Done is the data of the event that closes a stream.
const Done = "[DONE]"

// Created is the time of every answer that we write, so that the same request always gets the same bytes.
const Created = 1700000000

// Endpoint is a path below the base URL, at which the document itself is the body. A codec embeds it.
type Endpoint string

// Post implements [wire.Encoder].
func (e Endpoint) Post(document []byte) (path string, body []byte) { return string(e), document }

// Lacks implements [wire.Encoder]. Suites are written in these APIs' terms.
func (Endpoint) Lacks(*wire.Request, []json.RawMessage) []wire.Lack { return nil }

// Receive implements [wire.Server].
func (Endpoint) Receive(_, body string) string { return body }

// CutEndpoint implements [wire.Recognizer].
func (e Endpoint) CutEndpoint(path string) (base string, found bool) {
	return strings.CutSuffix(path, "/"+string(e))
}

// ReadError implements [wire.Decoder].
func (Endpoint) ReadError(status int, body string) *wire.Failure { return wire.Classify(status, body) }

// WriteError implements [wire.Server].
func (Endpoint) WriteError(refusal *wire.Refusal) []byte { return refusal.Body() }

// Settings adds to defaults the members that both APIs have. namedChoice is the format of a choice of one function.
func Settings(r *wire.Request, defaults map[string]json.RawMessage, namedChoice string) map[string]json.RawMessage {
	settings := map[string]json.RawMessage{}
	if r.Stream {
		settings["stream"] = []byte("true")
	}
	maps.Copy(settings, defaults)
	maps.Copy(settings, r.Params)
	if wire.Forces(r.ToolChoice) && r.ToolChoice != "required" {
		settings["tool_choice"] = fmt.Appendf(nil, namedChoice, jsonx.Quote(r.ToolChoice))
	} else if r.ToolChoice != "" {
		settings["tool_choice"] = []byte(jsonx.Quote(r.ToolChoice))
	}
	if r.Parallel != nil {
		settings["parallel_tool_calls"] = strconv.AppendBool(nil, *r.Parallel)
	}
	if len(r.Tools) == 0 {
		// Without tools, OpenAI refuses both.
		delete(settings, "tool_choice")
		delete(settings, "parallel_tool_calls")
	}
	return settings
}

// FormatMembers writes the members that describe structured output.
func FormatMembers(format *tool.Definition) string {
	members := `"name":` + jsonx.Quote(format.Name)
	if format.Description != "" {
		members += `,"description":` + jsonx.Quote(format.Description)
	}
	return members + `,"schema":` + string(format.Parameters) + `,"strict":` + strconv.FormatBool(format.Strict)
}

// NeedsCacheMark reports whether a model serves a beginning from its cache only where a request has marked that.
func NeedsCacheMark(model string) bool { return wire.IsFrom(model, "gpt", 5, 6) }

// LeastCached is the number of tokens from which OpenAI caches a prompt.
const LeastCached = 1024

// RefuseUnknown refuses the first of some members that a request has.
func RefuseUnknown(in *wire.Incoming, names ...string) *wire.Refusal {
	for _, name := range names {
		if in.Params[name].Exists() {
			return wire.Invalid("unknown_parameter", name, "Unknown parameter: '%s'.", name)
		}
	}
	return nil
}
