package wire

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Reply is a model's answer.
type Reply struct {
	Text, Refusal string
	// Commentary is what the model said on its way to an answer. It is no part of Text.
	Commentary string
	// Calls holds the calls of functions and custom tools, and Hosted those of the provider's own tools.
	Calls  []Call
	Hosted []HostedCall
	// Searching is set where the reply stops at a search for tools that the client is to run.
	Searching bool
	// UnknownEnding is a finish reason that is not known to mean a finished answer.
	UnknownEnding string
	// Truncated is set when the token limit ended the reply.
	Truncated bool
	// Rejected is the reason of a server that itself refused the model's call.
	Rejected string
	Usage    Usage
	// Repairs names each way in which the server bent the protocol.
	Repairs []string
	// Streamed is set for a stream, and FirstCall is then the offset just past the event that opened its first call.
	Streamed  bool
	FirstCall int

	id string
	// firstChoiceCalls is set once a chat reply's first choice has had a call.
	firstChoiceCalls bool
	// turn rebuilds the assistant's turn, which few replies need.
	turn func() [][]byte
	// formerTurn, if set, is the turn as older recordings hold it, with the same number of items.
	formerTurn func() [][]byte
}

// Call is one call of a tool. Arguments is the text that came, which need not be JSON.
type Call struct{ ID, Name, Arguments string }

// Usage counts tokens.
type Usage struct{ Prompt, Completion, Cached, Reasoning int }

// Turn returns the assistant's turn as it came, to be sent back. Only repairs to its calls differ.
func (r *Reply) Turn() [][]byte {
	if r.turn == nil {
		return nil
	}
	return r.turn()
}

// FromServer reports whether the reply was read from a server's body, and not made of bare names and arguments.
func (r *Reply) FromServer() bool { return r.turn != nil }

// MockPrefix starts the id of every reply of the mock model.
const MockPrefix = "tooltrialmock"

// FromMock reports whether the reply is the mock's, under whatever name it was asked.
func (r *Reply) FromMock() bool { return strings.Contains(r.id, MockPrefix) }

// Note records a repair.
func (r *Reply) Note(repair string) {
	if !slices.Contains(r.Repairs, repair) {
		r.Repairs = append(r.Repairs, repair)
	}
}

// maxCalls is the limit on the calls in one reply.
const maxCalls = 1000

// Decode reads a server's answer, streamed or not. Exactly one result is nil.
func Decode(api API, status int, body string) (*Reply, *Failure) {
	reply := &Reply{}
	failure := reply.decode(api, status, body)
	switch {
	case failure != nil && failure.rejectsCall:
		return &Reply{Rejected: failure.Message, Text: failure.attempt, Streamed: reply.Streamed}, nil
	case failure != nil:
		return nil, failure
	case len(reply.Calls)+len(reply.Hosted) > maxCalls:
		return nil, errTooManyCalls
	}
	reply.settleCalls()
	return reply, nil
}

var errTooManyCalls = &Failure{Class: Oversized, Message: "the reply holds more than the limit of " + strconv.Itoa(maxCalls) + " calls"}

func (r *Reply) decode(api API, status int, body string) *Failure {
	if status < 200 || status > 299 {
		return classify(status, body)
	}
	start := strings.TrimLeft(body, "\uFEFF \t\r\n")
	switch r.Streamed = IsStream(body); {
	case r.Streamed && api == Chat:
		return r.readChatStream(body)
	case r.Streamed:
		return r.readResponsesStream(body)
	case !validJSON(start):
		return broken("the reply is neither JSON nor a stream: " + strconv.Quote(phrase.Clip(start, 120)))
	case start[0] == '[' && gjson.Get(start, "0.error").Exists():
		return classify(status, start)
	case api == Chat:
		return r.readChat(start)
	}
	return r.readResponse(start, nil)
}

// IsStream reports whether a body is server-sent events.
func IsStream(body string) bool {
	start := strings.TrimLeft(body, "\uFEFF \t\r\n")
	return slices.ContainsFunc([]string{"data:", "event:", ":", "id:", "retry:", "error:"}, func(field string) bool { return strings.HasPrefix(start, field) })
}

// validJSON guards gjson, which reads anything. It also bounds nesting, as gjson's own check does not.
func validJSON(text string) bool {
	if len(text) < 10000 {
		return gjson.Valid(text)
	}
	return jsonx.Valid([]byte(text))
}

// settleCalls gives every call an id of its own, and empty arguments their meaning.
func (r *Reply) settleCalls() {
	for i := range r.Calls {
		call := &r.Calls[i]
		repeated := slices.ContainsFunc(r.Calls[:i], func(earlier Call) bool { return earlier.ID == call.ID })
		if call.ID == "" || repeated {
			if repeated {
				r.Note("duplicate_id")
			} else {
				r.Note("missing_id")
			}
			// Nine letters and digits suit every provider.
			call.ID = stable.Hash(r.id, strconv.Itoa(i), call.Name, call.Arguments)[:9]
		}
		if strings.TrimSpace(call.Arguments) == "" && !r.Truncated {
			call.Arguments = "{}"
			r.Note("empty_arguments")
		}
	}
}

// argumentsOf accepts arguments as a string, as the APIs specify, or already parsed.
func (r *Reply) argumentsOf(arguments gjson.Result) string {
	switch arguments.Type {
	case gjson.String, gjson.Null:
		return arguments.Str
	default:
		r.Note("arguments_as_object")
		return arguments.Raw
	}
}

func (r *Reply) readUsage(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	var u Usage
	var total int
	usage.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "prompt_tokens", "input_tokens":
			u.Prompt = count(value)
		case "completion_tokens", "output_tokens":
			u.Completion = count(value)
		case "total_tokens":
			total = count(value)
		case "prompt_tokens_details", "input_tokens_details":
			u.Cached = cmp.Or(count(value.Get("cached_tokens")), u.Cached)
		case "prompt_cache_hit_tokens":
			u.Cached = count(value)
		case "completion_tokens_details", "output_tokens_details":
			u.Reasoning = count(value.Get("reasoning_tokens"))
		}
		return true
	})
	// Gemini and xAI leave reasoning out of the completion, but bill for it.
	u.Completion = max(u.Completion, total-u.Prompt)
	if u != (Usage{}) {
		r.Usage = u
	}
}

func count(tokens gjson.Result) int { return int(min(max(tokens.Float(), 0), 1e9)) }
