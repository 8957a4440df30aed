package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

// stream assembles a streamed reply. openai-go's accumulator would corrupt an irregular one in silence.
type stream struct {
	reader
	calls         []*growingCall
	last          *growingCall
	text, refusal strings.Builder
	deltas        []string
	// reason is the finish reason so far, and closed is set once the closing event has come.
	reason string
	closed bool
}

func (codec) ReadStream(reply *wire.Reply, body string) *wire.Failure {
	s := &stream{reader: reader{Reply: reply}}
	if failure := cmp.Or(s.readEvents(body), s.checkEnd()); failure != nil {
		return failure
	}
	if slices.ContainsFunc(s.calls, (*growingCall).empty) {
		s.Note("phantom_call")
		s.calls = slices.DeleteFunc(s.calls, (*growingCall).empty)
	}
	for _, c := range s.calls {
		reply.Calls = append(reply.Calls, wire.Call{ID: c.id, Name: c.name, Arguments: string(c.arguments)})
	}
	reply.Text = s.text.String()
	reply.Refusal = s.refusal.String()
	if reply.Text == "" && len(reply.Calls) == 0 {
		var reasoning strings.Builder
		for _, delta := range s.deltas {
			reasoning.WriteString(reasoningIn(gjson.Parse(delta)))
		}
		reply.Reasoning = reasoning.String()
	}
	reply.Turn = func() [][]byte { return s.rebuild(s.thinkingParts()) }
	s.finish(s.reason)
	return nil
}

func (s *stream) readEvents(body string) *wire.Failure {
	for event := range wire.Events(body) {
		if event.Data == openai.Done {
			s.closed = true
			return nil
		}
		reason, failure := s.read(event)
		if failure != nil && wire.EndingOf(s.reason).IsVerdict() {
			return nil // the error only repeats what the finish reason said
		}
		if failure != nil {
			return failure
		}
		s.reason = laterFinish(s.reason, reason)
	}
	return nil
}

// checkEnd lets a stream go without a finish reason only where it is plainly whole.
func (s *stream) checkEnd() *wire.Failure {
	if s.reason != "" {
		return nil
	}
	insideCall := s.last != nil && !s.last.empty() && !s.last.whole()
	if !s.closed || insideCall {
		return wire.Broken("the stream broke off before the reply ended")
	}
	if len(s.deltas) == 0 {
		return wire.Broken("the stream has no choices")
	}
	s.Note("no_finish_reason")
	return nil
}

func (s *stream) read(event wire.Event) (finish string, failure *wire.Failure) {
	if failure := event.Failure(); failure != nil {
		return "", failure
	}
	choice, failure := s.envelope(event.Data)
	if failure != nil {
		return "", failure
	}
	delta, finish, failure := readChoice(choice)
	if failure != nil || !delta.IsObject() {
		return finish, failure
	}
	s.deltas = append(s.deltas, delta.Raw)
	s.text.WriteString(wire.ContentText(delta.Get("content")))
	s.refusal.WriteString(delta.Get("refusal").Str)
	var touched []*growingCall
	for _, entry := range s.CallEntries(delta) {
		touched = append(touched, s.add(entry, touched))
		if len(s.calls) > wire.MaxCalls {
			return "", wire.TooManyCalls()
		}
		if s.FirstCall == 0 && s.last.name != "" {
			s.FirstCall = event.End
		}
	}
	return finish, nil
}
