package wire

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Outgoing is an answer as a server writes it.
type Outgoing struct {
	To    *Incoming
	ID    string
	Text  string
	Calls []Call
	Usage Usage

	// leading holds output items that come before the text, in a Responses body.
	leading []string
}

// ErrorBody writes an error in OpenAI's shape. An empty param or code is null.
func ErrorBody(kind, code, param, message string) []byte {
	optional := func(text string) string {
		if text == "" {
			return "null"
		}
		return jsonx.Quote(text)
	}
	return fmt.Appendf(nil, `{"error":{"message":%s,"type":%q,"param":%s,"code":%s}}`, jsonx.Quote(message), kind, optional(param), optional(code))
}

// created is fixed, so that the same request always gets the same bytes.
const created = 1700000000

// Body returns the answer to a request that is not streamed.
func (o *Outgoing) Body() string {
	if o.To.API == Responses {
		return o.response("completed", o.items())
	}
	message := Message{Role: "assistant", Text: o.Text, Calls: o.Calls}.Chat()
	if message.Get("content") == nil {
		message.Add("content", &jsonx.Value{})
	}
	return o.chat("chat.completion", fmt.Sprintf(`[{"index":0,"message":%s,"finish_reason":%q}],%s`, message, o.finish(), o.chatUsage()))
}

// Events returns the answer as the events of a stream, each ready to write.
func (o *Outgoing) Events() []string {
	if o.To.API == Responses {
		return o.responsesEvents()
	}
	var events []string
	send := func(choices string) {
		events = append(events, "data: "+o.chat("chat.completion.chunk", choices)+"\n\n")
	}
	delta := func(format string, args ...any) {
		send(`[{"index":0,"delta":` + fmt.Sprintf(format, args...) + `,"finish_reason":null}]`)
	}
	delta(`{"role":"assistant","content":null}`)
	for piece := range pieces(o.Text) {
		delta(`{"content":%s}`, piece)
	}
	for i, call := range o.Calls {
		delta(`{"tool_calls":[{"index":%d,"id":%q,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, call.ID, jsonx.Quote(call.Name))
		for piece := range pieces(call.Arguments) {
			delta(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, piece)
		}
	}
	send(fmt.Sprintf(`[{"index":0,"delta":{},"finish_reason":%q}]`, o.finish()))
	if o.To.Params["stream_options"].Get("include_usage").Bool() {
		send("[]," + o.chatUsage())
	}
	return append(events, "data: "+done+"\n\n")
}

// pieces yields a text in short JSON strings.
func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range slices.Chunk([]rune(text), 16) {
			if !yield(jsonx.Quote(string(piece))) {
				return
			}
		}
	}
}

func (o *Outgoing) finish() string {
	if len(o.Calls) > 0 {
		return "tool_calls"
	}
	return "stop"
}

func (o *Outgoing) chat(object, choices string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-%s","object":%q,"created":%d,"model":%s,"choices":%s}`, o.ID, object, created, jsonx.Quote(o.To.Model), choices)
}

func (o *Outgoing) chatUsage() string {
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, o.Usage.Prompt, o.Usage.Completion, o.Usage.Prompt+o.Usage.Completion)
}

// ResponseID is the id by which a later request can continue this answer.
func (o *Outgoing) ResponseID() string { return "resp_" + o.ID }

func (o *Outgoing) response(status string, items []string) string {
	usage := "null"
	if status == "completed" {
		usage = fmt.Sprintf(`{"input_tokens":%d,"input_tokens_details":{"cached_tokens":0},"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}`,
			o.Usage.Prompt, o.Usage.Completion, o.Usage.Prompt+o.Usage.Completion)
	}
	return fmt.Sprintf(`{"id":%q,"object":"response","created_at":%d,"status":%q,"error":null,"incomplete_details":null,"model":%s,"output":[%s],"parallel_tool_calls":%t,"tool_choice":"auto","tools":[%s],"usage":%s}`,
		o.ResponseID(), created, status, jsonx.Quote(o.To.Model), strings.Join(items, ","), o.To.Parallel == nil || *o.To.Parallel, strings.Join(o.To.Tools, ","), usage)
}

func textPart(text string) string {
	return `{"type":"output_text","text":` + jsonx.Quote(text) + `,"annotations":[]}`
}

func (o *Outgoing) messageItem(status, content string) string {
	return fmt.Sprintf(`{"type":"message","id":"msg_%s","status":%q,"role":"assistant","content":[%s]}`, o.ID, status, content)
}

func callItem(call Call, status, arguments string) string {
	return fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":%[1]q,"status":%q,"name":%s,"arguments":%s}`, call.ID, status, jsonx.Quote(call.Name), jsonx.Quote(arguments))
}

func (o *Outgoing) items() []string {
	items := slices.Clone(o.leading)
	if o.Text != "" {
		items = append(items, o.messageItem("completed", textPart(o.Text)))
	}
	for _, call := range o.Calls {
		items = append(items, callItem(call, "completed", call.Arguments))
	}
	return items
}

func (o *Outgoing) responsesEvents() []string {
	var events []string
	send := func(kind, format string, args ...any) {
		events = append(events, fmt.Sprintf("event: response.%s\ndata: {\"type\":\"response.%[1]s\",\"sequence_number\":%d,%s}\n\n", kind, len(events), fmt.Sprintf(format, args...)))
	}
	send("created", `"response":%s`, o.response("in_progress", nil))
	send("in_progress", `"response":%s`, o.response("in_progress", nil))
	items, index := o.items(), 0
	if o.Text != "" {
		where := fmt.Sprintf(`"item_id":"msg_%s","output_index":0,"content_index":0`, o.ID)
		send("output_item.added", `"output_index":0,"item":%s`, o.messageItem("in_progress", ""))
		send("content_part.added", `%s,"part":%s`, where, textPart(""))
		for piece := range pieces(o.Text) {
			send("output_text.delta", `%s,"delta":%s,"logprobs":[]`, where, piece)
		}
		send("output_text.done", `%s,"text":%s,"logprobs":[]`, where, jsonx.Quote(o.Text))
		send("content_part.done", `%s,"part":%s`, where, textPart(o.Text))
		send("output_item.done", `"output_index":0,"item":%s`, items[0])
		index++
	}
	for _, call := range o.Calls {
		where := fmt.Sprintf(`"item_id":"fc_%s","output_index":%d`, call.ID, index)
		send("output_item.added", `"output_index":%d,"item":%s`, index, callItem(call, "in_progress", ""))
		for piece := range pieces(call.Arguments) {
			send("function_call_arguments.delta", `%s,"delta":%s`, where, piece)
		}
		send("function_call_arguments.done", `%s,"name":%s,"arguments":%s`, where, jsonx.Quote(call.Name), jsonx.Quote(call.Arguments))
		send("output_item.done", `"output_index":%d,"item":%s`, index, items[index])
		index++
	}
	send("completed", `"response":%s`, o.response("completed", items))
	return events
}

// ChangedBy reports whether change alters anything that the model said.
func (r *Reply) ChangedBy(change func(string) string) bool {
	alters := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return change(text) != text })
	}
	return alters(r.Text, r.Commentary, r.Refusal, r.Rejected, r.UnknownEnding) ||
		slices.ContainsFunc(r.Hosted, func(call HostedCall) bool { return alters(call.ID, call.Arguments) }) ||
		slices.ContainsFunc(r.Calls, func(call Call) bool { return alters(call.ID, call.Name, call.Arguments) })
}

// Rewrite passes what the model said through change.
// It returns a body that says the result, and keeps nothing of the server's own.
func (r *Reply) Rewrite(api API, change func(string) string) string {
	unfinished := !r.Waits() && (r.UnknownEnding != "" || r.Searching)
	if r.Refusal != "" || r.Rejected != "" || r.Truncated || unfinished {
		// A plain body cannot say these, and must not turn a failure into a pass.
		reason := cmp.Or(change(r.Refusal), change(r.Rejected), "the token limit ended the reply")
		if unfinished {
			reason = "the reply ended before its answer did"
		}
		return string(ErrorBody("invalid_request_error", "tool_use_failed", "", reason))
	}
	id := "rewritten"
	if r.FromMock() {
		id = MockPrefix + id
	}
	out := Outgoing{To: &Incoming{API: api}, ID: id, Text: change(r.Text), Usage: r.Usage}
	if r.Commentary != "" {
		const head = `{"type":"message","role":"assistant","phase":"commentary","content":[`
		out.leading = append(out.leading, head+textPart(change(r.Commentary))+"]}")
	}
	for _, call := range r.Hosted {
		out.leading = append(out.leading, call.items(change)...)
	}
	for _, call := range r.Calls {
		out.Calls = append(out.Calls, Call{change(call.ID), change(call.Name), change(call.Arguments)})
	}
	return out.Body()
}
