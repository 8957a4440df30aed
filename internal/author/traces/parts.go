package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// The types of a message's parts, in the conventions and in the providers' own words.
var (
	textTypes    = []string{"text", "input_text", "output_text", "refusal"}
	callTypes    = []string{"tool_call", "tool_use", "function_call"}
	resultTypes  = []string{"tool_call_response", "tool_result", "function_response"}
	imageTypes   = []string{"image", "image_url", "image-url", "input_image", "uri", "blob", "binary"}
	thoughtTypes = []string{"reasoning", "thinking", "redacted_thinking"}
	// hostedTypes are the provider's own doings within a turn, which no other request could be given.
	hostedTypes = []string{"server_tool_call", "server_tool_call_response"}
	partTypes   = slices.Concat(textTypes, callTypes, resultTypes, imageTypes, thoughtTypes)
)

// typed returns a part's type and its members. Gemini's parts have no type, but one member that is named for it.
func typed(part *jsonx.Value) (kind string, members *jsonx.Value) {
	call := part.First("function_call", "functionCall")
	result := part.First("function_response", "functionResponse")
	switch {
	case part.Get("thought").True():
		return "thinking", part
	case call != nil:
		return "function_call", call
	case result != nil:
		return "function_response", result
	case part.Is(jsonx.String):
		return "text", jsonx.Pair("text", part)
	case !part.Get("type").Given() && part.First("text", "content") != nil:
		return "text", part
	}
	return part.Get("type").Str(), part
}

func isResultPart(part *jsonx.Value) bool {
	kind, _ := typed(part)
	return slices.Contains(resultTypes, kind) || slices.Contains(hostedTypes, kind)
}

// areParts tells a list of parts from data that is a list.
func areParts(content *jsonx.Value) bool {
	isData := func(part *jsonx.Value) bool {
		if part.First("function_call", "function_response") != nil {
			return false
		}
		kind := part.Get("type").Str()
		return !slices.Contains(partTypes, kind) || kind == "text" && !part.First("text", "content").Is(jsonx.String)
	}
	return len(content.List()) > 0 && !slices.ContainsFunc(content.Items, isData)
}

// draft is a message whose parts are being read.
type draft struct {
	wire.Message
	transcript *transcript
	// parts holds its texts and images as Chat Completions has them.
	parts    []*jsonx.Value
	hasImage bool
}

func (d *draft) addPart(part *jsonx.Value) {
	switch kind, members := typed(part); {
	case slices.Contains(textTypes, kind):
		d.addText(members.First("content", "text", "refusal"))
	case slices.Contains(callTypes, kind):
		d.addCall(members)
	case slices.Contains(resultTypes, kind):
		id := members.First("id", "tool_use_id")
		d.transcript.addResult(id, members.Get("name"),
			members.Get("response"), members.Get("result"), members.Get("content"))
	case slices.Contains(imageTypes, kind) && imageURL(members) != "":
		image := jsonx.Pair("url", jsonx.NewString(imageURL(members)))
		d.parts = append(d.parts, jsonx.Pair("type", jsonx.NewString("image_url")).Add("image_url", image))
		d.hasImage = true
	case slices.Contains(hostedTypes, kind):
		d.transcript.leftOut = "the calls and results of a provider's own tools are left out"
	case kind == "compaction":
		d.addSummary(members.Get("content"))
	case !slices.Contains(thoughtTypes, kind):
		d.transcript.problem = "a message has a part that is no text, call, result or recorded image"
	}
}

func (d *draft) addText(text *jsonx.Value) {
	if text == nil || text.Str() == redacted {
		d.transcript.blank = true
		return
	}
	if d.Role == "system" && d.Text != "" {
		d.Text += "\n\n" // each part is an instruction of its own
	}
	d.Text += text.Plain()
	d.parts = append(d.parts, jsonx.Pair("type", jsonx.NewString("text")).Add("text", jsonx.NewString(text.Plain())))
}

// addSummary adds what stands for the earlier turns. Some providers keep it encrypted.
func (d *draft) addSummary(summary *jsonx.Value) {
	if summary.Str() == "" {
		d.transcript.leftOut = "a summary of earlier turns that only the provider can read is left out"
		return
	}
	d.addText(summary)
}

// addCall leaves Arguments empty where the trace has none, which is not a call with {}.
func (d *draft) addCall(entry *jsonx.Value) {
	function := cmp.Or(entry.First("function"), entry)
	call := wire.Call{ID: entry.Get("id").Str(), Name: function.Get("name").Str()}
	// Some libraries record a call twice, as a block and under tool_calls.
	if call.ID != "" && slices.ContainsFunc(d.Calls, func(other wire.Call) bool { return other.ID == call.ID }) &&
		!entry.Get("type").Given() {
		return
	}
	switch arguments := cmp.Or(function.Get("arguments"), function.Get("input"), function.Get("args")); {
	case arguments.Str() == redacted:
		d.transcript.blank = true
	case arguments.Given():
		call.Arguments = cmp.Or(arguments.Plain(), "{}")
	case arguments != nil:
		call.Arguments = "{}"
	}
	d.Calls = append(d.Calls, call)
}

func (d *draft) finish() wire.Message {
	if d.hasImage {
		d.Media = jsonx.NewArray(d.parts...)
	}
	return d.Message
}

// imageURL returns an image as an address that a request can hold, or "".
func imageURL(part *jsonx.Value) string {
	source := cmp.Or(part.First("source", "image_url"), part)
	mediaType := source.First("mime_type", "media_type").Str()
	isImage := strings.HasPrefix(mediaType, "image/")
	if data := source.First("data", "content").Str(); isImage && data != "" {
		return "data:" + mediaType + ";base64," + data
	}
	isImage = isImage || strings.Contains(part.Get("type").Str()+part.Get("modality").Str(), "image")
	address := cmp.Or(source.Str(), source.First("url", "uri").Str())
	scheme, _, _ := strings.Cut(address, ":")
	if isImage && slices.Contains([]string{"http", "https", "data"}, scheme) {
		return address
	}
	return ""
}
