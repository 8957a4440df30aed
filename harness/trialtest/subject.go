package trialtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// subject is what a matcher is applied to.
type subject struct {
	replies []*wire.Reply
	// trial is nil for a reply. tools holds the definitions that a reply of the Responses API echoes.
	trial *runfile.Trial
	tools string
}

func subjectOf(actual any) (*subject, error) {
	switch actual := actual.(type) {
	case runfile.Trial:
		return ofTrial(&actual)
	case *runfile.Trial:
		if actual != nil {
			return ofTrial(actual)
		}
	case *ssestream.Stream[openai.ChatCompletionChunk]:
		return ofStream(actual)
	case *ssestream.Stream[responses.ResponseStreamEventUnion]:
		return ofStream(actual)
	}
	body, err := bodyOf(actual)
	if err != nil {
		return nil, err
	}
	return ofBody(body)
}

func ofTrial(t *runfile.Trial) (*subject, error) {
	if t.Error != nil {
		return nil, fmt.Errorf("the trial has no answer to match: %s: %s", t.Error.Kind, t.Error.Message)
	}
	s := &subject{trial: t}
	for i := range max(len(t.Replies), 1) {
		reply := &wire.Reply{}
		if i < len(t.Replies) {
			reply.Text = t.Replies[i].Text
		}
		for _, call := range t.Calls {
			if call.Reply == i {
				reply.Calls = append(reply.Calls, wire.Call{Name: call.Name, Arguments: call.Arguments})
			}
		}
		s.replies = append(s.replies, reply)
	}
	for _, fault := range t.Faults {
		switch last := s.replies[len(s.replies)-1]; fault.Kind { // the other kinds show in the calls and the text
		case runfile.Truncated:
			last.Truncated = true
		case runfile.Refusal:
			last.Refusal = fault.Message
		case runfile.UnknownEnding:
			last.UnknownEnding = fault.Message
		case runfile.RejectedCall:
			last.Rejected = fault.Message
		}
	}
	return s, nil
}

func ofStream[Event any](stream *ssestream.Stream[Event]) (*subject, error) {
	var events []Event
	for stream.Next() {
		events = append(events, stream.Current())
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return subjectOf(events)
}

// bodyOf returns what a server would have sent: for a slice, a stream of its items.
func bodyOf(actual any) (string, error) {
	value := reflect.ValueOf(actual)
	switch {
	case !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil():
		return "", fmt.Errorf("want a reply or a trial, got %#v", actual)
	case value.Kind() == reflect.String:
		return value.String(), nil
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		return string(value.Bytes()), nil
	case value.Kind() == reflect.Slice:
		var stream strings.Builder
		for i := range value.Len() {
			event, err := bodyOf(value.Index(i).Interface())
			if err != nil {
				return "", err
			}
			stream.WriteString("data: " + strings.ReplaceAll(event, "\n", " ") + "\n\n")
		}
		return stream.String(), nil
	}
	if received, ok := actual.(interface{ RawJSON() string }); ok && received.RawJSON() != "" {
		return received.RawJSON(), nil
	}
	text, err := json.Marshal(actual)
	return string(text), err
}

func ofBody(text string) (*subject, error) {
	api, body := apis.OfReply(text)
	api = cmp.Or(api, apis.Common) // which then says what is wrong with it
	s := &subject{}
	if echoes := api.Echoes(body); len(echoes) > 0 && !wire.IsStream(body) {
		s.tools = echoes[0].Get("tools").Raw
	}
	reply, failure := api.Decode(http.StatusOK, body)
	if failure != nil {
		return nil, fmt.Errorf("there is no answer to match: %w", failure)
	}
	s.replies = []*wire.Reply{reply}
	return s, nil
}

// whole returns all the replies as one.
func (s *subject) whole() *wire.Reply {
	whole := *s.replies[len(s.replies)-1]
	whole.Calls = nil
	for _, reply := range s.replies {
		whole.Calls = append(whole.Calls, reply.Calls...)
	}
	return &whole
}
