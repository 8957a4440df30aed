package anthropic

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// maxBlocks leaves each call room for its thinking, its result and some text.
const maxBlocks = 8 * wire.MaxCalls

// block is one of a reply's content blocks.
type block struct {
	gjson.Result
	// streamedInput is the text of a call's input, where it came in pieces. It need not be JSON.
	streamedInput string
}

func (b block) kind() string { return b.Get("type").Str }

func (c codec) ReadReply(reply *wire.Reply, body string) *wire.Failure {
	message := gjson.Parse(body)
	if isError(message) {
		return c.ReadError(http.StatusOK, body)
	}
	content := message.Get("content")
	var end ending
	end.read(message)
	// Gateways written in Go send null for no blocks.
	if !content.IsArray() && (content.Type != gjson.Null || end.reason == "") {
		return wire.Broken("the reply has no list of content blocks")
	}
	var blocks []block
	for _, item := range content.Array() {
		blocks = append(blocks, block{Result: item})
	}
	if len(blocks) > maxBlocks {
		return wire.TooManyCalls()
	}
	var counts usage
	counts.read(message.Get("usage"))
	reply.ID = message.Get("id").Str
	reply.Usage = counts.total()
	return readMessage(reply, blocks, end)
}

func readMessage(r *wire.Reply, blocks []block, end ending) *wire.Failure {
	if failure := end.apply(r); failure != nil {
		return failure
	}
	if failure := readSearches(r, blocks); failure != nil {
		return failure
	}
	var text, commentary strings.Builder
	// The answer comes after the server's own tools have run.
	startAnswer := func() {
		commentary.WriteString(text.String())
		text.Reset()
	}
	for i, b := range blocks {
		switch {
		case b.kind() == "":
			return wire.Broken("the reply holds a content block that has no type")
		case b.kind() == "text":
			text.WriteString(b.Get("text").Str)
		case isCall(b.Result):
			arguments := b.arguments(r, r.Truncated && i == len(blocks)-1)
			r.Calls = append(r.Calls, wire.Call{ID: b.Get("id").Str, Name: b.Get("name").Str, Arguments: arguments})
		case isHostedCall(b.Result):
			call := hostedCallOf(b.Result, b.arguments(r, false))
			r.Hosted = append(r.Hosted, call)
			if !call.Waits {
				startAnswer()
			}
		case isSearch(b.Result):
			startAnswer()
		}
	}
	r.Text = text.String()
	r.Commentary = commentary.String()
	if end.reason == "tool_use" && !r.Waits() {
		// The call was lost on the way, so this is no decision to call nothing.
		r.Note("finish_without_calls")
		r.UnknownEnding = end.reason
	}
	if end.reason != "" && r.UnknownEnding != "" && r.Waits() {
		// Anthropic's reasons are few and fixed, so a new one may well mean that the calls are not to be run.
		r.Rejected = "the reply has the unknown ending " + end.reason
	}
	r.Turn = func() [][]byte { return turnOf(r.Calls, blocks) }
	return nil
}

// arguments returns a call's input as text. In a stream that is cut short, an empty input is only the placeholder.
func (b block) arguments(r *wire.Reply, cutShort bool) string {
	input := b.Get("input")
	switch {
	case b.streamedInput != "":
		return b.streamedInput
	case cutShort && r.Streamed && len(input.Map()) == 0:
		return ""
	case input.Type == gjson.String:
		// Only a string can hold arguments that do not parse, so that is no fault of the server's.
		if wire.ValidJSON(input.Str) {
			r.Note("arguments_as_string")
		}
		return input.Str
	case input.Type == gjson.Null:
		return ""
	}
	return input.Raw
}

// turnOf returns the blocks as they came, which their signatures need, but for what the API would refuse.
func turnOf(calls []wire.Call, blocks []block) [][]byte {
	var sent []string
	for _, b := range blocks {
		raw := b.Get("@ugly").Raw
		switch {
		case b.kind() == "text" && b.Get("text").Str == "":
			continue
		case isCall(b.Result):
			if b.Get("id").Str != calls[0].ID || !b.Get("input").IsObject() {
				raw = repairedCall(raw, calls[0])
			}
			calls = calls[1:]
		}
		sent = append(sent, raw)
	}
	if len(sent) == 0 {
		return nil
	}
	return [][]byte{[]byte(`{"role":"assistant","content":[` + strings.Join(sent, ",") + `]}`)}
}

// ending is why a reply stopped.
type ending struct{ reason, explanation string }

// read takes a message, or the delta of one.
func (e *ending) read(message gjson.Result) {
	reason := strings.ToLower(message.Get("stop_reason").Str)
	// A gateway's closing end_turn undoes no bad ending.
	undoes := wire.EndingOf(e.reason) != wire.EndWhole && wire.EndingOf(reason) == wire.EndWhole
	if reason == "" || undoes {
		return
	}
	e.reason = reason
	e.explanation = message.Get("stop_details.explanation").Str
}

func (e ending) apply(r *wire.Reply) *wire.Failure {
	switch {
	case e.reason == "":
		r.UnknownEnding = "null"
	case e.reason == "pause_turn":
		r.Paused = true
	case e.reason == "refusal":
		r.Refusal = cmp.Or(e.explanation, "the model refused to go on")
	case e.reason == "schema_enforcement_failed":
		r.Rejected = e.reason
	case wire.EndingOf(e.reason) == wire.EndAbandoned:
		return &wire.Failure{Class: wire.ServerError, Message: "the server ended the reply with the reason " + e.reason}
	default:
		r.End(e.reason)
	}
	return nil
}
