package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// vercelRequests are the operations of the Vercel AI SDK that ask a model once.
var vercelRequests = []string{
	"ai.generateText.doGenerate", "ai.streamText.doStream", "ai.generateObject.doGenerate", "ai.streamObject.doStream",
}

func isVercel(s *span) bool {
	return slices.Contains(vercelRequests, cmp.Or(s.text("ai.operationId"), s.name))
}

func readVercel(s *span, r *request) {
	r.model = cmp.Or(r.model, s.text("ai.model.id"))
	r.finish = strings.ReplaceAll(s.text("ai.response.finishReason"), "-", "_")
	if choice := s.data("ai.prompt.toolChoice"); choice.Is(jsonx.Object) {
		r.takeSettings(jsonx.Pair("tool_choice", choice.Without().Add("name", choice.Get("toolName"))))
	}
	for _, message := range r.list(s, "ai.prompt.messages") {
		content := message.Get("content")
		for i, part := range content.List() {
			content.Items[i] = vercelPart(part.Get("type").Str(), part)
		}
		r.history.add(message.Get("role").Str(), message)
	}

	parts := jsonx.NewArray()
	if text := s.attributes.First("ai.response.text", "ai.response.object"); text != nil {
		parts.Items = append(parts.Items, text)
	}
	for _, call := range r.list(s, "ai.response.toolCalls") {
		parts.Items = append(parts.Items, vercelPart("tool-call", call))
	}
	r.reply.blank = parts.Items == nil
	r.reply.add("assistant", jsonx.Pair("parts", parts))
}

// vercelPart returns a part as the GenAI conventions have it. The SDK renamed most members in its version 5.
func vercelPart(kind string, part *jsonx.Value) *jsonx.Value {
	named := func(kind string) *jsonx.Value {
		return jsonx.Pair("type", jsonx.NewString(kind)).Add("id", part.Get("toolCallId")).Add("name",
			part.Get("toolName"))
	}
	switch kind {
	case "tool-call":
		return named("tool_call").Add("arguments", part.First("input", "args"))
	case "tool-result":
		output := cmp.Or(part.At("/output/value"), part.Get("output"), part.Get("result"))
		return named("tool_call_response").Add("response", output)
	case "file", "image":
		source := part.First("data", "image")
		image := jsonx.Pair("type", jsonx.NewString("blob")).Add("mime_type", part.First("mediaType", "mimeType"))
		if strings.Contains(source.Str(), ":") {
			return image.Add("url", source).Add("modality", part.Get("type"))
		}
		return image.Add("data", source)
	}
	return part
}

func vercelTools(s *span) []*jsonx.Value {
	var listed []*jsonx.Value
	for _, item := range s.data("ai.prompt.tools").List() {
		listed = append(listed, decoded(item))
	}
	return definitions(listed)
}
