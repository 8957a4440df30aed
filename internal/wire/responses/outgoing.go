package responses

import (
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

func (codec) WriteReply(out *wire.Outgoing) string {
	var items []string
	if out.Commentary != "" {
		const head = `{"type":"message","role":"assistant","phase":"commentary","content":[`
		items = append(items, head+textPart(out.Commentary)+"]}")
	}
	for _, call := range out.Hosted {
		items = append(items, hostedItems(call)...)
	}
	return response(out, "completed", append(items, answerItems(out)...))
}

func response(out *wire.Outgoing, status string, items []string) string {
	usage := "null"
	if status == "completed" {
		usage = fmt.Sprintf(`{"input_tokens":%d,"input_tokens_details":{"cached_tokens":0},`+
			`"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}`,
			out.Usage.Prompt, out.Usage.Completion, out.Usage.Prompt+out.Usage.Completion)
	}
	parallel := out.To.Parallel == nil || *out.To.Parallel
	return fmt.Sprintf(`{"id":%q,"object":"response","created_at":%d,"status":%q,"error":null,`+
		`"incomplete_details":null,"model":%s,"output":[%s],"parallel_tool_calls":%t,"tool_choice":"auto",`+
		`"tools":[%s],"usage":%s}`,
		out.ResponseID(), openai.Created, status, jsonx.Quote(out.To.Model), strings.Join(items, ","), parallel,
		strings.Join(out.To.Tools, ","), usage)
}

func textPart(text string) string {
	return `{"type":"output_text","text":` + jsonx.Quote(text) + `,"annotations":[]}`
}

func messageItem(out *wire.Outgoing, status, content string) string {
	return fmt.Sprintf(`{"type":"message","id":"msg_%s","status":%q,"role":"assistant","content":[%s]}`,
		out.ID, status, content)
}

func nameMembers(out *wire.Outgoing, call wire.Call) string {
	name := `"name":` + jsonx.Quote(call.Name)
	if namespace := namespaceOf(out, call); namespace != "" {
		name += `,"namespace":` + jsonx.Quote(namespace)
	}
	return name
}

func callItem(out *wire.Outgoing, call wire.Call, status, arguments string) string {
	if item := specialItem(out, call); item != "" {
		return item
	}
	return fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":%[1]q,"status":%q,%s,"arguments":%s}`,
		call.ID, status, nameMembers(out, call), jsonx.Quote(arguments))
}

func answerItems(out *wire.Outgoing) []string {
	var items []string
	for _, item := range searchItems(out) {
		items = append(items, item.done)
	}
	if out.Text != "" {
		items = append(items, messageItem(out, "completed", textPart(out.Text)))
	}
	for _, call := range out.Calls {
		items = append(items, callItem(out, call, "completed", call.Arguments))
	}
	return items
}

// eventWriter numbers a stream's events and its items.
type eventWriter struct {
	events []string
	index  int
}

func (codec) WriteStream(out *wire.Outgoing) []string {
	var w eventWriter
	w.send("created", `"response":%s`, response(out, "in_progress", nil))
	w.send("in_progress", `"response":%s`, response(out, "in_progress", nil))
	for _, item := range searchItems(out) {
		w.open(item.opened)
		w.close(item.done)
	}
	if out.Text != "" {
		w.message(out)
	}
	for _, call := range out.Calls {
		w.call(out, call)
	}
	w.send("completed", `"response":%s`, response(out, "completed", answerItems(out)))
	return w.events
}

func (w *eventWriter) send(kind, format string, args ...any) {
	data := fmt.Sprintf(`{"type":"response.%s","sequence_number":%d,%s}`,
		kind, len(w.events), fmt.Sprintf(format, args...))
	w.events = append(w.events, "event: response."+kind+"\ndata: "+data+"\n\n")
}

func (w *eventWriter) open(item string) {
	w.send("output_item.added", `"output_index":%d,"item":%s`, w.index, item)
}

func (w *eventWriter) close(item string) {
	w.send("output_item.done", `"output_index":%d,"item":%s`, w.index, item)
	w.index++
}

func (w *eventWriter) message(out *wire.Outgoing) {
	where := fmt.Sprintf(`"item_id":"msg_%s","output_index":%d,"content_index":0`, out.ID, w.index)
	w.open(messageItem(out, "in_progress", ""))
	w.send("content_part.added", `%s,"part":%s`, where, textPart(""))
	for piece := range wire.Pieces(out.Text) {
		w.send("output_text.delta", `%s,"delta":%s,"logprobs":[]`, where, piece)
	}
	w.send("output_text.done", `%s,"text":%s,"logprobs":[]`, where, jsonx.Quote(out.Text))
	w.send("content_part.done", `%s,"part":%s`, where, textPart(out.Text))
	w.close(messageItem(out, "completed", textPart(out.Text)))
}

func (w *eventWriter) call(out *wire.Outgoing, call wire.Call) {
	if item := specialItem(out, call); item != "" {
		w.open(item)
		w.close(item)
		return
	}
	where := fmt.Sprintf(`"item_id":"fc_%s","output_index":%d`, call.ID, w.index)
	w.open(callItem(out, call, "in_progress", ""))
	for piece := range wire.Pieces(call.Arguments) {
		w.send("function_call_arguments.delta", `%s,"delta":%s`, where, piece)
	}
	w.send("function_call_arguments.done", `%s,"name":%s,"arguments":%s`,
		where, jsonx.Quote(call.Name), jsonx.Quote(call.Arguments))
	w.close(callItem(out, call, "completed", call.Arguments))
}
