package chat

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

// reader fills in a reply.
type reader struct {
	*wire.Reply
	// firstChoiceCalls is set once the first choice has had a call.
	firstChoiceCalls bool
	// reused is the count of cached tokens in llama.cpp's timings. Its older builds give it nowhere else.
	reused int
}

func (codec) Echoes(string) []gjson.Result { return nil }

// envelope reads what a whole reply and a chunk share, and returns the first choice.
func (r *reader) envelope(body string) (choice gjson.Result, failure *wire.Failure) {
	for key, value := range gjson.Parse(body).ForEach {
		switch key.Str {
		case "id":
			r.ID = cmp.Or(r.ID, value.Str)
		case "usage":
			openai.ReadUsage(&r.Usage, value)
		case "x_groq":
			openai.ReadUsage(&r.Usage, value.Get("usage"))
		case "timings":
			r.reused = cmp.Or(wire.Count(value.Get("cache_n")), r.reused)
		case "choices":
			choice = r.choiceIn(value)
		case "error":
			if wire.CarriesError(value) {
				failure = wire.Classify(http.StatusOK, body)
			}
		case "promptFeedback", "prompt_feedback":
			if reason := cmp.Or(value.Get("blockReason").Str, value.Get("block_reason").Str); reason != "" {
				failure = &wire.Failure{Class: wire.BadRequest, Message: "the server blocked the prompt: " + reason}
			}
		case "object", "type":
			if value.Str == "error" {
				failure = wire.Classify(http.StatusOK, body)
			}
		}
	}
	r.Usage.Cached = cmp.Or(r.Usage.Cached, min(r.reused, r.Usage.Prompt))
	if failure != nil && wire.EndingOf(finishOf(choice)).IsVerdict() {
		return choice, nil
	}
	return choice, failure
}

// choiceIn returns the first choice. Where that has no call, it gets those of the others, in which some servers
// send them.
func (r *reader) choiceIn(choices gjson.Result) gjson.Result {
	var all []gjson.Result
	for _, choice := range choices.ForEach {
		all = append(all, choice)
	}
	if len(all) == 1 && !r.Streamed {
		return all[0]
	}
	key := "message"
	if r.Streamed {
		key = "delta"
	}
	var first gjson.Result
	strays := jsonx.NewArray()
	for _, choice := range all {
		calls := choice.Get(key + ".tool_calls").Array()
		if !first.Exists() && (!r.Streamed || choice.Get("index").Int() == 0) {
			first = choice
			r.firstChoiceCalls = r.firstChoiceCalls || len(calls) > 0
			continue
		}
		for _, call := range calls {
			strays.Items = append(strays.Items, wire.Object(call.Raw))
		}
	}
	if r.firstChoiceCalls || len(strays.Items) == 0 {
		return first
	}
	r.Note("calls_in_other_choice")
	message := wire.Object(first.Get(key).Raw).Set("tool_calls", strays)
	return gjson.Parse(wire.Object(first.Raw).Set(key, message).String())
}

// readChoice returns a choice's message or delta and its finish reason.
func readChoice(choice gjson.Result) (message gjson.Result, finish string, failure *wire.Failure) {
	for key, value := range choice.ForEach {
		switch key.Str {
		case "delta":
			if value.IsObject() {
				message = value
			}
		case "message":
			if !message.Exists() {
				message = value
			}
		case "error":
			if wire.CarriesError(value) {
				failure = wire.Classify(http.StatusOK, choice.Raw)
			}
		}
	}
	finish = finishOf(choice)
	switch end := wire.EndingOf(finish); {
	case end.IsVerdict():
		failure = nil
	case end == wire.EndAbandoned && failure == nil:
		why := "the server ended the reply with the reason " + finish
		failure = &wire.Failure{Class: wire.ServerError, Message: why}
	}
	return message, finish, failure
}

func (codec) ReadReply(reply *wire.Reply, body string) *wire.Failure {
	r := &reader{Reply: reply}
	choice, failure := r.envelope(body)
	if failure != nil {
		return failure
	}
	message, finish, failure := readChoice(choice)
	switch {
	case failure != nil:
		return failure
	case !choice.Exists():
		return wire.Broken("the reply has no choices")
	case !message.IsObject() && !wire.EndingOf(finish).IsVerdict() && wire.EndingOf(finish) != wire.EndUnknown:
		return wire.Broken("the reply's choice has no message")
	}
	r.Text = wire.ContentText(message.Get("content"))
	r.Refusal = message.Get("refusal").Str
	if r.Text == "" {
		r.Reasoning = reasoningIn(message)
	}
	var entries []string
	for _, entry := range r.CallEntries(message) {
		if call := r.CallIn(entry); call.Name != "" || call.Arguments != "" {
			r.Calls = append(r.Calls, call)
			entries = append(entries, entry.Raw)
		} else {
			r.Note("phantom_call")
		}
	}
	r.finish(finish)
	r.Turn = func() [][]byte {
		originals := make([]*jsonx.Value, len(entries))
		for i, entry := range entries {
			originals[i] = wire.Object(entry)
		}
		return r.turnOf(wire.Object(message.Raw), originals)
	}
	return nil
}

func reasoningIn(message gjson.Result) string {
	return cmp.Or(message.Get("reasoning").Str, message.Get("reasoning_content").Str)
}

// finish applies the finish reason, and notes where it is at odds with the calls.
func (r *reader) finish(finish string) {
	r.End(finish)
	switch end := wire.EndingOf(finish); {
	case end != wire.EndWhole && end != wire.EndUnknown:
	case (finish == "tool_calls" || finish == "function_call") && len(r.Calls) == 0:
		// The call was lost on the way, so this is no decision to call nothing.
		r.Note("finish_without_calls")
		r.UnknownEnding = finish
	case finish != "tool_calls" && finish != "function_call" && len(r.Calls) > 0:
		r.Note("calls_without_finish")
	}
}

// turnOf puts the settled calls into a message, keeping all else that each entry had.
func (r *reader) turnOf(message *jsonx.Value, entries []*jsonx.Value) [][]byte {
	message = message.Without("tool_calls", "function_call").Set("role", jsonx.NewString("assistant"))
	calls := jsonx.NewArray()
	for i, call := range r.Calls {
		entry := entries[i].Without("index", "name", "arguments").Set("id", jsonx.NewString(call.ID))
		if entry.At("/custom/name").Str() == "" {
			function := wire.Object(entry.Get("function").String())
			function.Set("name", jsonx.NewString(call.Name)).Set("arguments", jsonx.NewString(call.Arguments))
			entry.Set("type", jsonx.NewString("function")).Set("function", function)
		}
		calls.Items = append(calls.Items, entry)
	}
	if len(calls.Items) > 0 {
		message.Add("tool_calls", calls)
	}
	return [][]byte{message.Append(nil)}
}

// finishOf returns a choice's finish reason in lower case. Gateways flatten the provider's own to "stop" or "error",
// so that one wins where it says more.
func finishOf(choice gjson.Result) string {
	reason := strings.ToLower(choice.Get("finish_reason").Str)
	if reason == "null" { // DashScope's word for a reply that goes on
		reason = ""
	}
	if !strings.Contains(choice.Raw, "native_finish_reason") {
		return reason
	}
	native := strings.ToLower(cmp.Or(
		choice.Get("native_finish_reason").Str,
		choice.Get("provider_specific_fields.native_finish_reason").Str,
	))
	end := wire.EndingOf(native)
	if end.IsVerdict() || end == wire.EndCutShort && wire.EndingOf(reason) == wire.EndWhole {
		return native
	}
	return reason
}

// laterFinish returns a stream's finish reason once a further chunk has come. A closing "stop" undoes no bad ending.
func laterFinish(held, next string) string {
	if wire.EndingOf(held) != wire.EndWhole && wire.EndingOf(next) == wire.EndWhole {
		return held
	}
	return cmp.Or(next, held)
}
