package traces

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// redacted is what OpenInference writes in the place of content.
const redacted = "__REDACTED__"

// transcript gathers messages. Libraries pass on their provider's own shapes, so it reads those of each.
type transcript struct {
	messages []wire.Message
	// blank is set where some content was not captured, and problem says what else makes them useless.
	blank   bool
	problem string
	// leftOut says what a suite cannot hold of them, or is "".
	leftOut string
}

var roleNames = map[string]string{"model": "assistant", "ai": "assistant", "human": "user", "function": "tool"}

// addSystem adds messages after their instructions, unless they open with their own copy of those.
func (t *transcript) addSystem(instructions *jsonx.Value, messages []*jsonx.Value) {
	if instructions.Str() != "" || len(instructions.List()) > 0 {
		t.add("system", jsonx.Pair("content", instructions))
	}
	instructed := len(t.messages) == 1
	for _, message := range messages {
		t.add(message.Get("role").Str(), message)
	}
	if instructed && len(t.messages) > 1 && t.messages[1].Role == "system" && t.messages[1].Text == t.messages[0].Text {
		t.messages = t.messages[1:]
	}
}

// add adds a message. The results in it become messages of their own, before the rest.
func (t *transcript) add(role string, message *jsonx.Value) {
	role = strings.ToLower(role)
	role = cmp.Or(roleNames[role], role, "user")
	content := message.First("parts", "content", "refusal")
	if content.Get("parts").Given() {
		content = content.Get("parts")
	}
	isResult := role == "tool" || message.Get("tool_call_id").Str() != ""
	if isResult && !slices.ContainsFunc(content.List(), isResultPart) {
		t.addResult(message.First("tool_call_id", "id"), message.Get("name"), message.Get("content"), content)
		return
	}
	d := draft{transcript: t, Message: wire.Message{Role: role}}
	before := len(t.messages)
	if content.Is(jsonx.Array) {
		for _, part := range content.Items {
			d.addPart(part)
		}
	} else if content != nil {
		d.addText(content)
	}
	for _, call := range decoded(message.Get("tool_calls")).List() {
		d.addCall(call)
	}
	switch said := d.finish(); {
	case said.Text != "" || said.Media != nil || said.Calls != nil:
		t.append(said)
	case content == nil && len(t.messages) == before && role != "assistant":
		t.blank = true
	}
}

// append joins the items of one turn of the assistant.
func (t *transcript) append(m wire.Message) {
	if m.Role != "assistant" || len(t.messages) == 0 || t.messages[len(t.messages)-1].Role != "assistant" {
		t.messages = append(t.messages, m)
		return
	}
	turn := &t.messages[len(t.messages)-1]
	turn.Text += m.Text
	turn.Calls = append(turn.Calls, m.Calls...)
}

// addResult adds a result whose content is the first of these that is present. Null is a result too.
func (t *transcript) addResult(id, name *jsonx.Value, contents ...*jsonx.Value) {
	result := wire.Message{Role: "tool"}
	switch content := cmp.Or(contents...); {
	case content == nil || content.Str() == redacted:
		t.blank = true
	case areParts(content):
		d := draft{transcript: t, Message: result}
		for _, part := range content.Items {
			d.addPart(part)
		}
		result = d.finish()
	default:
		result.Text = content.Plain()
	}
	result.CallID = id.Str()
	result.Name = name.Str()
	t.messages = append(t.messages, result)
}

// pairResults gives each call an id, as Gemini's have none, and each result that of its call.
func (t *transcript) pairResults() {
	const unpaired = "the trace lacks a call or a result of the conversation"
	var open []wire.Call
	for i := range t.messages {
		m := &t.messages[i]
		if m.Role != "tool" {
			if len(open) > 0 {
				break
			}
			nameCalls(m.Calls, i)
			open = slices.Clone(m.Calls)
			continue
		}
		answered := callAnswered(open, m)
		if answered < 0 {
			t.problem = cmp.Or(t.problem, unpaired)
			return
		}
		m.CallID = open[answered].ID
		m.Name = ""
		open = slices.Delete(open, answered, answered+1)
	}
	if len(open) > 0 {
		t.problem = cmp.Or(t.problem, unpaired)
	}
}

// callAnswered finds a result's call by its id, or else by its tool's name, or else by its place.
func callAnswered(open []wire.Call, result *wire.Message) int {
	if i := slices.IndexFunc(open, func(call wire.Call) bool { return call.ID == result.CallID }); i >= 0 {
		return i
	}
	return slices.IndexFunc(open, func(call wire.Call) bool { return result.Name == "" || call.Name == result.Name })
}

func nameCalls(calls []wire.Call, place int) {
	for i := range calls {
		// Nine letters and digits suit every provider.
		calls[i].ID = cmp.Or(calls[i].ID, "c"+strconv.Itoa(10_000_000+place*wire.MaxCalls+i))
	}
}
