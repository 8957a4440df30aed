package gemini

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// ownSignature signs the calls that we write. SDKs decode it as bytes, and Gemini would take it back.
var ownSignature = base64.StdEncoding.EncodeToString([]byte(dummySignature))

func (codec) WriteReply(out *wire.Outgoing) string {
	parts := hostedParts(out.Hosted)
	calls, ending := writeCalls(out.Calls)
	if out.Text != "" || len(calls) == 0 {
		parts = append(parts, textPart(jsonx.Quote(out.Text)))
	}
	return chunk(out, append(parts, calls...), ending)
}

func (codec) WriteStream(out *wire.Outgoing) []string {
	parts := hostedParts(out.Hosted)
	for piece := range wire.Pieces(out.Text) {
		parts = append(parts, textPart(piece))
	}
	calls, ending := writeCalls(out.Calls)
	parts = append(parts, calls...)
	empty := textPart(`""`)
	if len(parts) == 0 {
		parts = append(parts, empty)
	}
	var events []string
	for _, part := range parts {
		events = append(events, "data: "+chunk(out, []string{part}, "")+"\r\n\r\n")
	}
	return append(events, "data: "+chunk(out, []string{empty}, ending)+"\r\n\r\n")
}

func textPart(quoted string) string { return `{"text":` + quoted + "}" }

func hostedParts(calls []wire.HostedCall) []string {
	var parts []string
	for _, call := range calls {
		kind := strings.ToUpper(strings.TrimSuffix(call.Type, "_call"))
		parts = append(parts, fmt.Sprintf(`{"toolCall":{"toolType":%s,"args":%s,"id":%s}}`,
			jsonx.Quote(kind), wire.Object(call.Arguments), jsonx.Quote(call.ID)))
	}
	return parts
}

// writeCalls returns the calls' parts, and the members that end the reply.
// As at Gemini, one call whose arguments are no object leaves the reply with none.
func writeCalls(calls []wire.Call) (parts []string, ending string) {
	for i, call := range calls {
		arguments, ok := asArgs(call.Arguments)
		if !ok {
			remark := jsonx.Quote("Malformed function call: " + call.Name + "(" + call.Arguments + ")")
			return nil, `,"finishReason":"MALFORMED_FUNCTION_CALL","finishMessage":` + remark
		}
		written := jsonx.Pair("name", jsonx.NewString(call.Name)).Add("args", arguments)
		if call.ID != "" {
			written.Add("id", jsonx.NewString(call.ID))
		}
		part := jsonx.Pair("functionCall", written)
		if i == 0 {
			part.Add("thoughtSignature", jsonx.NewString(ownSignature))
		}
		parts = append(parts, part.String())
	}
	return parts, `,"finishReason":"STOP"`
}

func chunk(out *wire.Outgoing, parts []string, ending string) string {
	return fmt.Sprintf(`{"candidates":[{"content":{"parts":%s,"role":"model"}%s,"index":0}],`+
		`"usageMetadata":%s,"modelVersion":%s,"responseId":%s}`,
		list(parts), ending, writeUsage(out.Usage), jsonx.Quote(out.To.Model), jsonx.Quote(out.ID))
}

func writeUsage(u wire.Usage) string {
	counts := fmt.Sprintf(`{"promptTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d`,
		u.Prompt, u.Completion-u.Reasoning, u.Prompt+u.Completion)
	if u.Cached > 0 {
		counts += fmt.Sprintf(`,"cachedContentTokenCount":%d`, u.Cached)
	}
	if u.Reasoning > 0 {
		counts += fmt.Sprintf(`,"thoughtsTokenCount":%d`, u.Reasoning)
	}
	return counts + "}"
}

var statusNames = map[int]string{
	http.StatusBadRequest:            "INVALID_ARGUMENT",
	http.StatusUnauthorized:          "UNAUTHENTICATED",
	http.StatusForbidden:             "PERMISSION_DENIED",
	http.StatusNotFound:              "NOT_FOUND",
	http.StatusRequestEntityTooLarge: "INVALID_ARGUMENT",
	http.StatusTooManyRequests:       "RESOURCE_EXHAUSTED",
	http.StatusInternalServerError:   "INTERNAL",
	http.StatusBadGateway:            "UNAVAILABLE",
	http.StatusServiceUnavailable:    "UNAVAILABLE",
	http.StatusGatewayTimeout:        "DEADLINE_EXCEEDED",
}

func (codec) WriteError(refusal *wire.Refusal) []byte {
	details := ""
	if refusal.Code != "" {
		reason := jsonx.Quote(strings.ToUpper(refusal.Code))
		details = `,"details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":` + reason + "}]"
	}
	return fmt.Appendf(nil, `{"error":{"code":%d,"message":%s,"status":%q%s}}`,
		refusal.Status, jsonx.Quote(refusal.Message), cmp.Or(statusNames[refusal.Status], "UNKNOWN"), details)
}
