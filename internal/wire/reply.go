package wire

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// Reply is a model's answer.
type Reply struct {
	Text, Refusal string
	// Commentary is what the model said on its way to an answer. It is no part of Text.
	Commentary string
	// Reasoning is what a server that parses it gives apart from the text, on Chat Completions.
	Reasoning string
	// Calls holds the calls of functions and custom tools, and Hosted those of the provider's own tools.
	Calls  []Call
	Hosted []HostedCall
	// Namespaces holds that of each of Calls, where the API has any.
	Namespaces []string
	// Searches holds the provider's own searches for tools, in order.
	Searches []Search
	// Searching is set where the reply stops at searches for tools that the client is to run, with these arguments.
	Searching      bool
	ClientSearches []string
	// Paused is set where the server has broken off a long turn, and goes on when the turn is sent back as it is.
	Paused bool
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

	// ID is the server's own.
	ID string
	// Turn rebuilds the assistant's turn as items to send back, which few replies need. Only repairs to calls differ.
	Turn func() [][]byte
}

// Call is one call of a tool. Arguments is the text that came, which need not be JSON.
type Call struct{ ID, Name, Arguments string }

// Usage counts tokens. Cached and CacheWritten are parts of Prompt, and Reasoning is part of Completion.
type Usage struct{ Prompt, Completion, Cached, Reasoning, CacheWritten int }

// FromServer reports whether the reply was read from a server's body, and not made of bare names and arguments.
func (r *Reply) FromServer() bool { return r.Turn != nil }

// MockPrefix starts the id of every reply of the mock model.
const MockPrefix = "tooltrialmock"

// FromMock reports whether the reply is the mock's, under whatever name it was asked.
func (r *Reply) FromMock() bool { return strings.Contains(r.ID, MockPrefix) }

// Note records a repair.
func (r *Reply) Note(repair string) {
	if !slices.Contains(r.Repairs, repair) {
		r.Repairs = append(r.Repairs, repair)
	}
}

// MaxCalls is the limit on the calls in one reply.
const MaxCalls = 1000

// NameCalls gives an id to each call that has none, for an API on which that is no fault of the server's.
func (r *Reply) NameCalls() {
	for i := range r.Calls {
		if r.Calls[i].ID == "" {
			r.Calls[i].ID = r.madeID(i)
		}
	}
}

// madeID returns nine letters and digits, which suit every provider.
func (r *Reply) madeID(index int) string {
	call := r.Calls[index]
	return stable.Hash(r.ID, strconv.Itoa(index), call.Name, call.Arguments)[:9]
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
			call.ID = r.madeID(i)
		}
		if strings.TrimSpace(call.Arguments) == "" && !r.Truncated {
			call.Arguments = "{}"
			r.Note("empty_arguments")
		}
	}
}

// ArgumentsOf accepts arguments as a string, as the APIs specify, or already parsed.
func (r *Reply) ArgumentsOf(arguments gjson.Result) string {
	switch arguments.Type {
	case gjson.String, gjson.Null:
		return arguments.Str
	default:
		r.Note("arguments_as_object")
		return arguments.Raw
	}
}
