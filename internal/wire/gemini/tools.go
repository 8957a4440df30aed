package gemini

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

var (
	// ownTools are Gemini's own. A suite names one by its type: {"type": "google_search"} is {"googleSearch": {}}.
	ownTools = []string{
		"googleSearch", "googleSearchRetrieval", "googleMaps", "urlContext", "codeExecution", "fileSearch",
		"computerUse", "enterpriseWebSearch",
	}
	// signedInTools are its own too, but may hold credentials of other services, so they are never read into a suite.
	signedInTools = []string{"retrieval", "mcpServers", "parallelAiSearch", "exaAiSearch"}
)

var shape = &tool.Shape{Write: writeTool}

func (codec) EncodeTool(d *tool.Definition) []byte { return shape.Of(d) }

func writeTool(d *tool.Definition) []byte {
	if kind := ownKind(d); kind != "" {
		settings := wire.Object(string(tool.Bare(d))).Without("type")
		return jsonx.Pair(kind, respell(settings)).Append(nil)
	}
	if !tool.IsFunction(d) {
		return tool.Bare(d) // Lacks refuses it
	}
	out := jsonx.AppendString([]byte(`{"name":`), d.Name)
	if d.Description != "" {
		out = jsonx.AppendString(append(out, `,"description":`...), d.Description)
	}
	if d.Parameters != nil {
		// The older field, "parameters", refuses much of JSON Schema.
		out = append(append(out, `,"parametersJsonSchema":`...), d.Parameters...)
	}
	return append(out, '}')
}

// ownKind returns Gemini's name for a tool of its own, and "" for any other.
func ownKind(d *tool.Definition) string {
	kind := camel(wire.HostedType(d))
	if !slices.Contains(ownTools, kind) {
		return ""
	}
	if gjson.GetBytes(tool.Bare(d), "vector_store_ids").Exists() {
		return "" // OpenAI has a file_search too
	}
	return kind
}

// ownToolIn reads an entry of a document's tools. kind is "" for a function.
func ownToolIn(entry gjson.Result) (kind string, settings gjson.Result) {
	for key, value := range entry.ForEach {
		if slices.Contains(ownTools, key.Str) || slices.Contains(signedInTools, key.Str) {
			return key.Str, value
		}
		break // such an entry has one member
	}
	return "", gjson.Result{}
}

// readTool adds an entry of a document's tools, in a form that [tool.Extract] reads for what it is.
func readTool(in *wire.Incoming, entry gjson.Result) {
	kind, settings := ownToolIn(entry)
	switch {
	case slices.Contains(signedInTools, kind):
		in.Unread = append(in.Unread, kind)
	case kind != "":
		hosted := jsonx.Pair("type", jsonx.NewString(snake(kind)))
		hosted.Members = append(hosted.Members, wire.Object(settings.Raw).Without("type").Members...)
		in.Tools = append(in.Tools, hosted.String())
	case entry.Get("parameters").Exists():
		in.Tools = append(in.Tools, inDialect(wire.Object(entry.Raw)).String())
	default:
		in.Tools = append(in.Tools, entry.Raw)
	}
}
