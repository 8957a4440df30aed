package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// checkReply finds what is wrong with a reply whatever was expected of it.
func (j *judge) checkReply(reply *wire.Reply) {
	text := Spoken(reply)
	switch {
	case reply.Rejected != "":
		j.add(runfile.Fault{Kind: runfile.RejectedCall, Want: "a valid call", Got: phrase.Clip(text, 200), Message: "the server rejected the model's call: " + reply.Rejected})
		return
	case reply.Refusal != "":
		j.add(difference(runfile.Refusal, "", "", "an answer", "the refusal "+quoted(reply.Refusal)))
		return
	case reply.Waits() && reply.Truncated:
		j.truncated()
	case reply.Waits():
	case reply.UnknownEnding != "":
		j.add(difference(runfile.UnknownEnding, "", "", "a finished answer", "the ending "+quoted(reply.UnknownEnding)))
	case reply.Searching:
		j.add(difference(runfile.EmptyReply, "", "", "text or a call", "a tool search that the client is to run"))
	case text == "" && j.writesCall(reply.Commentary):
		j.callInText(reply.Commentary)
	case text == "" && (reply.Truncated || !j.lastReplyCounts()):
		j.add(difference(runfile.EmptyReply, "", "", "text or a call", silence(reply)))
		if reply.Truncated {
			j.truncated()
		}
	case reply.Truncated && (slices.Contains(reply.Repairs, "phantom_call") || j.beginsCall(text)):
		j.truncated()
	case j.writesCall(text):
		j.callInText(text)
	case j.writesCall(reply.Commentary):
		j.callInText(reply.Commentary)
	}
	if j.disobeys(reply) {
		j.add(runfile.Fault{Kind: runfile.ToolChoiceIgnored, Want: "tool_choice " + j.ToolChoice, Got: phrase.Count(len(reply.Calls), "call"),
			Message: "the reply breaks tool_choice " + j.ToolChoice + ", which some servers ignore"})
	}
}

// silence words what a reply with no answer holds.
func silence(reply *wire.Reply) string {
	switch {
	case reply.Commentary != "":
		return "only commentary"
	case strings.TrimSpace(reply.Text) != "":
		return "only reasoning"
	}
	return "neither"
}

func (j *judge) callInText(text string) {
	j.add(runfile.Fault{Kind: runfile.CallInText, Want: "a call or plain text", Got: phrase.Clip(text, 200),
		Message: "a call is written in the text; check the server's tool parser and chat template"})
}

func (j *judge) truncated() {
	j.add(runfile.Fault{Kind: runfile.Truncated, Want: "a whole reply", Got: "part of one",
		Message: "the token limit ended the reply"})
}

func quoted(text string) string { return jsonx.Quote(phrase.Clip(text, 200)) }

// ChoiceAfter returns the tool choice for a step's next request. Only its first can force a call, or the step could never end.
func ChoiceAfter(choice string, replies int) string {
	if replies > 0 && wire.Forces(choice) {
		return ""
	}
	return choice
}

func (j *judge) disobeys(reply *wire.Reply) bool {
	choice := ChoiceAfter(j.ToolChoice, len(j.replies)-1)
	if !wire.Forces(choice) {
		return choice == "none" && len(reply.Calls)+len(reply.Hosted) > 0
	}
	if choice == "required" && len(reply.Hosted) > 0 {
		return false
	}
	if len(reply.Calls) == 0 {
		return !reply.Truncated && len(j.offered) > 0
	}
	return choice != "required" && slices.ContainsFunc(reply.Calls, func(c wire.Call) bool { return c.Name != choice })
}

// checkContent holds a step's last reply to reply, response_schema and output.
func (j *judge) checkContent(reply *wire.Reply) {
	text := Spoken(reply)
	if j.Reply != nil {
		j.hold(runfile.WrongReply, "", j.Reply, jsonx.NewString(text), nil)
	}
	switch {
	case j.ResponseSchema == nil && j.Output == nil:
	case j.ResponseSchema == nil && slices.ContainsFunc(j.calls, func(made call) bool { return !made.hosted }):
		for _, made := range j.calls {
			if made.arguments != nil && !made.hosted {
				j.hold(runfile.WrongOutput, made.Name, j.Output, made.arguments, j.schemaOf(made.tool).Node)
			}
		}
	case reply.Waits():
		if j.Output != nil {
			j.add(difference(runfile.WrongOutput, "", "", "structured output", "a call"))
		}
	default:
		j.checkOutput(text, reply.Truncated)
	}
}

func (j *judge) checkOutput(text string, truncated bool) {
	output := j.parse("", text)
	if output == nil {
		if truncated {
			j.truncated()
		}
		return
	}
	var node *schema.Node
	if j.ResponseSchema != nil {
		s := j.schemaOf(j.ResponseSchema)
		j.conform("", output, s)
		node = s.Node
	}
	j.hold(runfile.WrongOutput, "", j.Output, output, node)
}

func (j *judge) hold(kind runfile.FaultKind, name string, m *match.Matcher, v *jsonx.Value, node *schema.Node) {
	found, err := m.Match(v, node)
	j.undecided = cmp.Or(j.undecided, err)
	for _, mismatch := range found[:min(len(found), maxViolations)] {
		j.add(difference(kind, name, mismatch.Path, mismatch.Want, mismatch.Got))
	}
}
