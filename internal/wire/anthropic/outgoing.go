package anthropic

import (
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// writeBlocks passes an answer's blocks, in order, to the one of these functions that takes their kind.
func writeBlocks(out *wire.Outgoing, text func(string), call func(useBlock), result func(string)) {
	if thinksUnasked(out.To) {
		result(thinkingBlock(out.To))
	}
	if out.Commentary != "" {
		text(out.Commentary)
	}
	for i := range out.Searches {
		asked, found := searchBlocks(out, i)
		call(asked)
		result(found)
	}
	for _, hosted := range out.Hosted {
		call(hostedUse(hosted))
	}
	if out.Text != "" {
		text(out.Text)
	}
	for _, made := range out.Calls {
		call(use("tool_use", made.ID, made.Name, "", made.Arguments))
	}
}

func (codec) WriteReply(out *wire.Outgoing) string {
	var blocks []string
	writeBlocks(out,
		func(text string) { blocks = append(blocks, textBlock(text).String()) },
		func(call useBlock) { blocks = append(blocks, call.with(call.input)) },
		func(result string) { blocks = append(blocks, result) })
	return writeMessage(out, strings.Join(blocks, ","), stopReason(out), out.Usage)
}

func writeMessage(out *wire.Outgoing, blocks, reason string, counts wire.Usage) string {
	return fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[%s],`+
		`"stop_reason":%s,"stop_sequence":null,"usage":%s}`,
		out.ID, jsonx.Quote(out.To.Model), blocks, reason, writeUsage(counts))
}

// stopReason returns JSON.
func stopReason(out *wire.Outgoing) string {
	if reply := (wire.Reply{Calls: out.Calls, Hosted: out.Hosted}); reply.Waits() {
		return `"tool_use"`
	}
	return `"end_turn"`
}

// eventWriter numbers a stream's blocks.
type eventWriter struct {
	events []string
	index  int
}

func (codec) WriteStream(out *wire.Outgoing) []string {
	var w eventWriter
	opening := out.Usage
	opening.Completion = 0
	opening.Reasoning = 0
	w.send("message_start", `,"message":`+writeMessage(out, "", "null", opening))
	writeBlocks(out,
		func(text string) { w.block(textBlock("").String(), `"text_delta","text"`, text) },
		func(call useBlock) { w.block(call.with("{}"), `"input_json_delta","partial_json"`, call.input) },
		func(result string) { w.block(result, "", "") }) // it comes whole
	delta := `{"stop_reason":` + stopReason(out) + `,"stop_sequence":null}`
	w.send("message_delta", `,"delta":`+delta+`,"usage":`+writeUsage(out.Usage))
	w.send("message_stop", "")
	return w.events
}

func (w *eventWriter) send(kind, members string) {
	w.events = append(w.events, fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, members))
}

// block streams a text in deltas. deltaHead is their type and the name of the member that holds each piece.
func (w *eventWriter) block(start, deltaHead, text string) {
	index := fmt.Sprintf(`,"index":%d`, w.index)
	w.send("content_block_start", index+`,"content_block":`+start)
	for piece := range wire.Pieces(text) {
		w.send("content_block_delta", index+`,"delta":{"type":`+deltaHead+`:`+piece+`}`)
	}
	w.send("content_block_stop", index)
	w.index++
}
