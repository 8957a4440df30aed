package gemini

import (
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

func (codec) OwnsRequest(request gjson.Result) bool {
	return field(request, "contents").Exists() && !request.Get("messages").Exists()
}

func (codec) AsReply(text string) (body string, owned bool) {
	if wire.IsStream(text) {
		for event := range wire.Events(text) {
			return text, isResponse(gjson.Parse(event.Data))
		}
		return text, false
	}
	root := gjson.Parse(text)
	switch {
	case isResponse(root) || root.IsArray() && isResponse(root.Get("0")):
		return text, true
	case field(root, "finishReason").Exists() && !root.Get("message").Exists() && isCandidate(root):
		return `{"candidates":[` + text + `]}`, true
	case isContent(root.Get("content")):
		return finished(root.Get("content")), true
	case isContent(root):
		return finished(root), true
	}
	return "", false
}

func isResponse(v gjson.Result) bool {
	// Gateways add Gemini's members to replies of other APIs.
	if v.Get("choices").Exists() || v.Get("output").Exists() || v.Get("content").Exists() {
		return false
	}
	return v.Get("candidates").IsArray() || field(v, "promptFeedback").Exists() || field(v, "usageMetadata").Exists()
}

// isCandidate tells one from the results of other SDKs that have a finishReason, which they write in lower case.
func isCandidate(v gjson.Result) bool {
	_, known := endings[field(v, "finishReason").Str]
	return known || isContent(v.Get("content"))
}

// isContent tells Gemini's parts from those of traces, which have a type.
func isContent(v gjson.Result) bool {
	return v.Get("parts").IsArray() && !v.Get("parts.0.type").Exists()
}

// finished makes a reply of a turn that was given without its ending.
func finished(content gjson.Result) string {
	return `{"candidates":[{"content":` + content.Raw + `,"finishReason":"STOP"}]}`
}
