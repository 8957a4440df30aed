package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Outgoing is an answer as a server writes it.
type Outgoing struct {
	To    *Incoming
	ID    string
	Text  string
	Calls []Call
	Usage Usage
	// Searches holds the provider's own searches for tools, which come before the text and the calls.
	Searches []Search
	// Commentary and Hosted come before the text. Only a reply that is rewritten has them.
	Commentary string
	Hosted     []HostedCall
}

// ResponseID is the id by which a later request can continue this answer.
func (o *Outgoing) ResponseID() string { return "resp_" + o.ID }

// Refusal is an error as a server writes it. Kind, Code and Param are in OpenAI's words, and may be empty.
type Refusal struct {
	Status                     int
	Kind, Code, Param, Message string
}

// Invalid returns the refusal of a request that is wrong in itself.
func Invalid(code, param, format string, args ...any) *Refusal {
	return &Refusal{Status: http.StatusBadRequest, Code: code, Param: param, Message: fmt.Sprintf(format, args...)}
}

// Body writes the refusal in the shape that most servers use, and that every codec must read at any status.
func (r *Refusal) Body() []byte {
	optional := func(text string) string {
		if text == "" {
			return "null"
		}
		return jsonx.Quote(text)
	}
	return fmt.Appendf(nil, `{"error":{"message":%s,"type":%q,"param":%s,"code":%s}}`,
		jsonx.Quote(r.Message), cmp.Or(r.Kind, "invalid_request_error"), optional(r.Param), optional(r.Code))
}

// ChangedBy reports whether change alters anything that the model said.
func (r *Reply) ChangedBy(change func(string) string) bool {
	alters := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return change(text) != text })
	}
	altersSearch := func(search Search) bool { return alters(search.Query) || alters(search.Found...) }
	return alters(r.Text, r.Commentary, r.Refusal, r.Rejected, r.UnknownEnding) ||
		slices.ContainsFunc(r.Searches, altersSearch) ||
		slices.ContainsFunc(r.Hosted, func(call HostedCall) bool { return alters(call.ID, call.Arguments) }) ||
		slices.ContainsFunc(r.Calls, func(call Call) bool { return alters(call.ID, call.Name, call.Arguments) })
}

// Rewrite passes what the model said through change.
// It returns a body that says the result, and keeps nothing of the server's own.
func (r *Reply) Rewrite(api *API, change func(string) string) string {
	if reason := r.badEnding(change); reason != "" {
		// A plain body cannot say these, and must not turn a failure into a pass.
		return string(Invalid("tool_use_failed", "", "%s", reason).Body())
	}
	out := &Outgoing{To: &Incoming{API: api}, ID: "rewritten", Text: change(r.Text), Usage: r.Usage}
	if r.FromMock() {
		out.ID = MockPrefix + out.ID
	}
	if r.Commentary != "" {
		out.Commentary = change(r.Commentary)
	}
	for _, search := range r.Searches {
		out.Searches = append(out.Searches, search.changed(change))
	}
	for _, call := range r.Hosted {
		call.ID = change(call.ID)
		call.Arguments = change(call.Arguments)
		out.Hosted = append(out.Hosted, call)
	}
	for _, call := range r.Calls {
		out.Calls = append(out.Calls, Call{change(call.ID), change(call.Name), change(call.Arguments)})
	}
	return api.WriteReply(out)
}

func (r *Reply) badEnding(change func(string) string) string {
	switch {
	case !r.Waits() && (r.UnknownEnding != "" || r.Searching || r.Paused):
		return "the reply ended before its answer did"
	case r.Refusal != "" || r.Rejected != "" || r.Truncated:
		return cmp.Or(change(r.Refusal), change(r.Rejected), "the token limit ended the reply")
	}
	return ""
}
