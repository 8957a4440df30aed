package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// checkReply finds what is wrong with a reply whatever was expected of it.
func (j *judge) checkReply(reply *wire.Reply) {
	text := Spoken(reply)
	switch {
	case reply.Rejected != "":
		j.add(rejectedCall(text, reply.Rejected))
		return
	case reply.Refusal != "":
		j.add(difference(runfile.Refusal, "", "", "an answer", "the refusal "+quoted(reply.Refusal)))
		return
	case reply.Waits() && reply.Truncated:
		j.truncated()
	case reply.Waits(): // its calls are what is judged
	case reply.UnknownEnding != "":
		j.add(difference(runfile.UnknownEnding, "", "", "a finished answer", "the ending "+quoted(reply.UnknownEnding)))
	case reply.Searching:
		j.add(difference(runfile.EmptyReply, "", "", "text or a call", "a tool search that the client is to run"))
	case text == "" && j.writesCall(reply.Commentary):
		j.callInText(reply.Commentary)
	case text == "" && !reply.Truncated && j.writesCall(cmp.Or(reply.Reasoning, reply.Text)):
		j.add(runfile.Fault{Kind: runfile.CallInText, Want: "a call", Got: "a call inside the reasoning",
			Message: "the call stands inside the model's reasoning, where the server did not look for it; " +
				"check the server's reasoning parser and tool-call parser"})
	case text == "" && (reply.Truncated || !j.lastReplyCounts()):
		j.add(difference(runfile.EmptyReply, "", "", "text or a call", silence(reply)))
		if reply.Truncated {
			j.truncated()
		}
	case reply.Truncated && (slices.Contains(reply.Repairs, "phantom_call") || j.beginsCall(text)):
		j.truncated()
	case reply.Truncated && j.judgesCalls():
		j.truncated() // a call may have been about to follow
	case j.writesCall(text):
		j.callInText(text)
	case j.writesCall(reply.Commentary):
		j.callInText(reply.Commentary)
	}
	if j.disobeys(reply) {
		j.add(choiceIgnored(j.ToolChoice, len(reply.Calls)))
	}
}

// judgesCalls reports whether the model could make a call that would change the verdict.
func (j *judge) judgesCalls() bool {
	canCall := len(j.offered) > 0 && j.ToolChoice != "none"
	return canCall && len(j.Expect)+len(j.Forbid)+len(j.ForbidCalls) > 0
}

// silence words what a reply with no answer holds.
func silence(reply *wire.Reply) string {
	switch {
	case reply.Commentary != "":
		return "only commentary"
	case filler().MatchString(strings.TrimSpace(reply.Text)):
		return "only a gateway's filler"
	case strings.TrimSpace(reply.Text+reply.Reasoning) != "":
		return "only reasoning"
	}
	return "neither"
}

// ChoiceAfter returns the tool choice for a step's next request.
// Only its first can force a call, or the step could never end.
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
