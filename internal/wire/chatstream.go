package wire

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// growingCall is a call whose fragments are still arriving.
type growingCall struct {
	id, name  string
	index     string
	arguments []byte
	// entries are the fragments themselves, which may carry signatures.
	entries []string
	// named is set when the name came again after the arguments were whole, as it does to open another call.
	named bool
	// repeatsName is set once the name has come again in the middle of the arguments.
	repeatsName bool
}

func (c *growingCall) whole() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && validJSON(string(c.arguments))
}

// chatStream assembles a streamed Chat Completions reply.
type chatStream struct {
	*Reply
	calls         []*growingCall
	last          *growingCall
	text, refusal strings.Builder
	deltas        []string
}

func (r *Reply) readChatStream(body string) *Failure {
	s := &chatStream{Reply: r}
	var finish string
	var ended bool
	for event := range Events(body) {
		if event.Data == done {
			ended = true
			break
		}
		reason, failure := s.read(event)
		if failure != nil && endingOf(finish).isVerdict() {
			break // the error only repeats what the finish reason said
		}
		if failure != nil {
			return failure
		}
		finish = laterFinish(finish, reason)
	}
	switch {
	case finish == "" && (!ended || s.last != nil && s.last.name+string(s.last.arguments) != "" && !s.last.whole()):
		return broken("the stream broke off before the reply ended")
	case finish == "" && len(s.deltas) == 0:
		return broken("the stream has no choices")
	case finish == "":
		r.Note("no_finish_reason")
	}
	s.calls = slices.DeleteFunc(s.calls, func(c *growingCall) bool {
		phantom := c.name == "" && len(c.arguments) == 0
		if phantom {
			r.Note("phantom_call")
		}
		return phantom
	})
	for _, c := range s.calls {
		r.Calls = append(r.Calls, Call{c.id, c.name, string(c.arguments)})
	}
	r.Text = s.text.String()
	r.Refusal = s.refusal.String()
	r.turn = func() [][]byte { return s.rebuild(s.thinkingParts()) }
	if strings.Contains(body, `"thinking"`) {
		r.formerTurn = func() [][]byte { return s.rebuild(nil) }
	}
	r.finishChat(finish)
	return nil
}

func (s *chatStream) read(event Event) (finish string, failure *Failure) {
	if failure := event.failure(); failure != nil {
		return "", failure
	}
	choice, failure := s.chatEnvelope(event.Data)
	if failure != nil {
		return "", failure
	}
	delta, finish, failure := chatChoice(choice)
	if failure != nil || !delta.IsObject() {
		return finish, failure
	}
	s.deltas = append(s.deltas, delta.Raw)
	s.text.WriteString(contentText(delta.Get("content")))
	s.refusal.WriteString(delta.Get("refusal").Str)
	var touched []*growingCall
	for _, entry := range s.callEntries(delta) {
		if touched = append(touched, s.add(entry, touched)); len(s.calls) > maxCalls {
			return "", errTooManyCalls
		}
		if s.FirstCall == 0 && s.last.name != "" {
			s.FirstCall = event.End
		}
	}
	return finish, nil
}

// add appends a fragment to its call. touched holds the calls of earlier entries in the same chunk.
func (s *chatStream) add(entry gjson.Result, touched []*growingCall) *growingCall {
	fragment, index := s.chatCall(entry), entry.Get("index").String()
	c := s.continued(fragment, index)
	if c == nil || fragment.Name != "" && c.name != "" && slices.Contains(touched, c) && (fragment.ID == "" || c.whole()) {
		s.noteIndex(index)
		c = &growingCall{index: index}
		s.calls = append(s.calls, c)
	}
	s.last, c.id, c.entries = c, cmp.Or(c.id, fragment.ID), append(c.entries, entry.Raw)
	switch {
	case fragment.Name == "":
	case fragment.Name == c.name:
		s.Note("name_repeated")
		c.named = c.whole()
		c.repeatsName = c.repeatsName || !c.named
	default:
		c.name += fragment.Name
	}
	switch {
	case fragment.Arguments == string(c.arguments) && c.whole():
		s.Note("arguments_repeated")
	case string(c.arguments) == "{}" && len(c.entries) == 2 && fragment.Name == "" && strings.HasPrefix(fragment.Arguments, "{"):
		s.Note("placeholder_arguments")
		c.arguments = []byte(fragment.Arguments)
	default:
		c.arguments = append(c.arguments, fragment.Arguments...)
	}
	return c
}

// continued returns the call that a fragment belongs to, or nil if it opens one.
// An index is only ever a key: servers leave it out, start it anywhere and reuse it.
func (s *chatStream) continued(fragment Call, index string) *growingCall {
	var c *growingCall
	for _, earlier := range slices.Backward(s.calls) {
		if index != "" && earlier.index != index {
			continue
		}
		if fragment.ID != "" && earlier.id == fragment.ID {
			c = earlier
			break
		}
		c = cmp.Or(c, earlier)
	}
	if s.last != nil && fragment.ID == "" && (index == "" || s.last.index == index || c == nil && s.last.index == "" && fragment.Name == "") {
		c = s.last
	}
	switch {
	case c == nil:
		return nil
	case fragment.ID != "" && fragment.ID != c.id && (c.id != "" || len(c.arguments) > 0):
		if fragment.Name != "" && (c.id != "" || c.whole()) || index == "" && (fragment.Arguments == "" || c.whole()) {
			return nil
		}
	case fragment.Name != "" && c.name != "" && fragment.Name != c.name && (len(c.arguments) > 0 || fragment.ID == "" && strings.HasSuffix(fragment.Arguments, "}") && fragment.Arguments != "{}"):
		return nil
	case s.reopens(c, fragment):
		s.noteIndex(index)
		c = &growingCall{id: c.id, index: index, name: c.name}
		s.calls = append(s.calls, c)
	}
	return c
}

// reopens reports whether only the name, sent again, tells a second call of one tool from the first.
func (s *chatStream) reopens(c *growingCall, fragment Call) bool {
	named := c.named || fragment.Name != "" && fragment.ID == c.id
	return named && !c.repeatsName && (c.id == "" || fragment.ID == c.id || gjson.Get(c.entries[len(c.entries)-1], "id").Str == c.id && c.named) &&
		strings.HasPrefix(fragment.Arguments, "{") && fragment.Arguments != string(c.arguments) && c.whole()
}

func (s *chatStream) noteIndex(index string) {
	switch {
	case index == "":
		s.Note("missing_index")
	case slices.ContainsFunc(s.calls, func(c *growingCall) bool { return c.index == index }):
		s.Note("shared_index")
	case len(s.calls) == 0 && index != "0":
		s.Note("shifted_index")
	}
}

// growingTexts are the members of a message, besides its content, that a stream sends in pieces.
var growingTexts = []string{"refusal", "reasoning", "reasoning_content", "reasoning_text"}

// rebuild makes the message that the server would have sent without streaming.
// parts, unless nil, is the content in place of the plain text.
func (s *chatStream) rebuild(parts *jsonx.Value) [][]byte {
	message := jsonx.Pair("role", jsonx.NewString("assistant")).Add("content", &jsonx.Value{})
	texts := map[string][]byte{}
	for _, delta := range s.deltas {
		for _, member := range object(delta).Without("role", "content", "tool_calls", "function_call").Members {
			switch key := member.Key; {
			case !member.Value.Given():
			case member.Value.Is(jsonx.String) && slices.Contains(growingTexts, key):
				texts[key] = append(texts[key], member.Value.Text...)
				message.Set(key, member.Value)
			case member.Value.Is(jsonx.Array) && message.Get(key).Is(jsonx.Array):
				joinParts(message.Get(key), member.Value.Items)
			default:
				message.Set(key, member.Value)
			}
		}
	}
	for key, text := range texts {
		message.Set(key, jsonx.NewString(string(text)))
	}
	if parts != nil {
		message.Set("content", parts)
	} else if s.Text != "" || len(s.calls) == 0 {
		message.Set("content", jsonx.NewString(s.Text))
	}
	entries := make([]*jsonx.Value, len(s.calls))
	for i, c := range s.calls {
		entries[i] = jsonx.NewObject()
		for _, raw := range c.entries {
			overlay(entries[i], object(raw))
		}
	}
	return s.chatTurn(message, entries)
}

// joinParts extends a list such as reasoning_details, where one part's text comes in pieces and its signature last.
func joinParts(list *jsonx.Value, parts []*jsonx.Value) {
	for _, part := range parts {
		var previous *jsonx.Value
		if len(list.Items) > 0 {
			previous = list.Items[len(list.Items)-1]
		}
		textKey := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[part.Get("type").Str()]
		if textKey == "" || !jsonx.Equal(previous.Get("type"), part.Get("type")) || !jsonx.Equal(previous.Get("index"), part.Get("index")) {
			list.Items = append(list.Items, part)
			continue
		}
		text := jsonx.NewString(previous.Get(textKey).Str() + part.Get(textKey).Str())
		overlay(previous, part).Set(textKey, text)
	}
}

// overlay copies the members that say something, since empty and null never overwrite a value.
func overlay(onto, from *jsonx.Value) *jsonx.Value {
	for _, member := range from.Members {
		switch held := onto.Get(member.Key); {
		case held.Is(jsonx.Object) && member.Value.Is(jsonx.Object):
			overlay(held, member.Value)
		case member.Value.Given() && (member.Value.Text != "" || member.Value.Kind != jsonx.String):
			onto.Set(member.Key, member.Value)
		}
	}
	return onto
}
