package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// chatEnvelope reads what a whole reply and a chunk share, and returns the first choice.
func (r *Reply) chatEnvelope(body string) (choice gjson.Result, failure *Failure) {
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			r.id = cmp.Or(r.id, value.Str)
		case "usage":
			r.readUsage(value)
		case "x_groq":
			r.readUsage(value.Get("usage"))
		case "choices":
			choice = r.choiceIn(value)
		case "error":
			if carriesError(value) {
				failure = classify(200, body)
			}
		case "promptFeedback", "prompt_feedback":
			if reason := cmp.Or(value.Get("blockReason").Str, value.Get("block_reason").Str); reason != "" {
				failure = &Failure{Class: BadRequest, Message: "the server blocked the prompt: " + reason}
			}
		case "object", "type":
			if value.Str == "error" {
				failure = classify(200, body)
			}
		}
		return true
	})
	if failure != nil && endingOf(finishOf(choice)).isVerdict() {
		return choice, nil
	}
	return choice, failure
}

// choiceIn returns the first choice. Where that has no call, it gets those of the others, in which some servers send them.
func (r *Reply) choiceIn(choices gjson.Result) (first gjson.Result) {
	var all []gjson.Result
	choices.ForEach(func(_, choice gjson.Result) bool {
		all = append(all, choice)
		return true
	})
	if len(all) == 1 && !r.Streamed {
		return all[0]
	}
	key, strays := map[bool]string{true: "delta", false: "message"}[r.Streamed], jsonx.NewArray()
	for _, choice := range all {
		calls := choice.Get(key + ".tool_calls").Array()
		if !first.Exists() && (!r.Streamed || choice.Get("index").Int() == 0) {
			first, r.firstChoiceCalls = choice, r.firstChoiceCalls || len(calls) > 0
			continue
		}
		for _, call := range calls {
			strays.Items = append(strays.Items, object(call.Raw))
		}
	}
	if r.firstChoiceCalls || len(strays.Items) == 0 {
		return first
	}
	r.Note("calls_in_other_choice")
	return gjson.Parse(object(first.Raw).Set(key, object(first.Get(key).Raw).Set("tool_calls", strays)).String())
}

// chatChoice returns a choice's message or delta and its finish reason.
func chatChoice(choice gjson.Result) (message gjson.Result, finish string, failure *Failure) {
	choice.ForEach(func(key, value gjson.Result) bool {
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
			if carriesError(value) {
				failure = classify(200, choice.Raw)
			}
		}
		return true
	})
	finish = finishOf(choice)
	switch end := endingOf(finish); {
	case end.isVerdict():
		failure = nil
	case end == endAbandoned && failure == nil:
		failure = &Failure{Class: ServerError, Message: "the server ended the reply with the reason " + finish}
	}
	return message, finish, failure
}

func (r *Reply) readChat(body string) *Failure {
	choice, failure := r.chatEnvelope(body)
	if failure != nil {
		return failure
	}
	message, finish, failure := chatChoice(choice)
	switch {
	case failure != nil:
		return failure
	case !choice.Exists():
		return broken("the reply has no choices")
	case !message.IsObject() && !endingOf(finish).isVerdict() && endingOf(finish) != endUnknown:
		return broken("the reply's choice has no message")
	}
	r.Text, r.Refusal = contentText(message.Get("content")), message.Get("refusal").Str
	var entries []string
	for _, entry := range r.callEntries(message) {
		if call := r.chatCall(entry); call.Name != "" || call.Arguments != "" {
			r.Calls, entries = append(r.Calls, call), append(entries, entry.Raw)
		} else {
			r.Note("phantom_call")
		}
	}
	r.finishChat(finish)
	r.turn = func() [][]byte {
		originals := make([]*jsonx.Value, len(entries))
		for i, entry := range entries {
			originals[i] = object(entry)
		}
		return r.chatTurn(object(message.Raw), originals)
	}
	return nil
}

func (r *Reply) callEntries(message gjson.Result) []gjson.Result {
	entries := message.Get("tool_calls").Array()
	if len(entries) > 0 {
		return entries
	}
	if legacy := message.Get("function_call"); legacy.Get("name").Str+legacy.Get("arguments").String() != "" {
		r.Note("legacy_function_call")
		return []gjson.Result{gjson.Parse(`{"function":` + legacy.Raw + `}`)}
	}
	return nil
}

func (r *Reply) chatCall(entry gjson.Result) Call {
	var call Call
	var custom, function gjson.Result
	entry.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			call.ID = value.String()
		case "custom":
			custom = value
		case "function":
			function = value
		}
		return true
	})
	// Servers written in Go send both halves of the union, one of them empty.
	if custom.Exists() && custom.Get("name").Str != "" {
		call.Name, call.Arguments = custom.Get("name").Str, custom.Get("input").Str
		return call
	}
	if !function.IsObject() {
		function = entry
	}
	call.Name, call.Arguments = function.Get("name").Str, r.argumentsOf(function.Get("arguments"))
	return call
}

// contentText reads content given as text or as parts, leaving out reasoning.
func contentText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Array() {
		kind := part.Get("type").Str
		isText := kind == "" || kind == "text" || kind == "output_text" || kind == "input_text"
		if isText && !part.Get("thought").Bool() {
			text.WriteString(part.Get("text").Str)
		}
	}
	return text.String()
}

// finishChat applies the finish reason, and notes where it is at odds with the calls.
func (r *Reply) finishChat(finish string) {
	r.end(finish)
	switch end := endingOf(finish); {
	case end != endWhole && end != endUnknown:
	case finish == "tool_calls" && len(r.Calls) == 0:
		r.Note("finish_without_calls")
	case finish != "tool_calls" && finish != "function_call" && len(r.Calls) > 0:
		r.Note("calls_without_finish")
	}
}

// object parses an object, and returns an empty one for anything else.
func object(raw string) *jsonx.Value {
	if v, _ := jsonx.ParseLoose([]byte(raw)); v.Is(jsonx.Object) {
		return v
	}
	return jsonx.NewObject()
}

// chatTurn puts the settled calls into a message, keeping all else that each entry had.
func (r *Reply) chatTurn(message *jsonx.Value, entries []*jsonx.Value) [][]byte {
	message = message.Without("tool_calls", "function_call").Set("role", jsonx.NewString("assistant"))
	calls := jsonx.NewArray()
	for i, call := range r.Calls {
		entry := entries[i].Without("index", "name", "arguments").Set("id", jsonx.NewString(call.ID))
		if entry.At("/custom/name").Str() == "" {
			function := object(entry.Get("function").String()).Set("name", jsonx.NewString(call.Name)).Set("arguments", jsonx.NewString(call.Arguments))
			entry.Set("type", jsonx.NewString("function")).Set("function", function)
		}
		calls.Items = append(calls.Items, entry)
	}
	if len(calls.Items) > 0 {
		message.Add("tool_calls", calls)
	}
	return [][]byte{message.Append(nil)}
}
