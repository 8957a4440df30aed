package score

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// maxViolations keeps one wild value from filling a report.
const maxViolations = 20

func difference(kind runfile.FaultKind, name, path, want, got string) runfile.Fault {
	message := "want " + want + ", got " + got
	if place := strings.TrimSpace(name + " " + path); place != "" {
		message = place + ": " + message
	}
	return runfile.Fault{Kind: kind, Tool: name, Path: path, Want: want, Got: got, Message: message}
}

func quoted(text string) string { return jsonx.Quote(phrase.Clip(text, 200)) }

func (j *judge) callInText(text string) {
	j.add(runfile.Fault{Kind: runfile.CallInText, Want: "a call or plain text", Got: phrase.Clip(text, 200),
		Message: "a call is written in the text; check the server's tool parser and chat template"})
}

func (j *judge) truncated() {
	j.add(runfile.Fault{Kind: runfile.Truncated, Want: "a whole reply", Got: "part of one",
		Message: "the token limit ended the reply"})
}

func unknownTool(name string, offered []*tool.Definition) runfile.Fault {
	hint := phrase.Suggest(name, tool.Names(offered))
	if strings.Contains(name, "<|") {
		hint = "; the name holds a control token, so the server's tool parser is at fault"
	}
	name = phrase.Clip(name, 200)
	return runfile.Fault{
		Kind: runfile.UnknownTool, Tool: name, Want: "an offered tool", Got: name,
		Message: fmt.Sprintf("no tool named %q was offered%s", name, hint),
	}
}

func wrongTool(made call, wanted suites.Expected) runfile.Fault {
	return runfile.Fault{
		Kind: runfile.WrongTool, Tool: made.Name, Want: wanted.Tool, Got: made.Name,
		Message: "want " + wanted.Tool + ", got " + made.Name,
	}
}

func missingCall(wanted suites.Expected) runfile.Fault {
	want := phrase.Clip(wanted.String(), 300)
	return runfile.Fault{
		Kind: runfile.MissingCall, Tool: wanted.Tool, Want: want, Got: "no such call",
		Message: want + " was not called",
	}
}

func extraCall(made call) runfile.Fault {
	return runfile.Fault{
		Kind: runfile.ExtraCall, Tool: made.Name, Want: "no such call", Got: made.String(),
		Message: made.String() + " was not expected",
	}
}

func (j *judge) forbiddenCall(made call) runfile.Fault {
	banned := made.Name
	if !slices.Contains(j.Forbid, made.Name) {
		banned = made.String() // other calls of the tool are allowed
	}
	return runfile.Fault{
		Kind: runfile.ForbiddenCall, Tool: made.Name, Want: "no such call", Got: made.String(),
		Message: banned + " must not be called",
	}
}

func serialCalls(wanted int) runfile.Fault {
	return runfile.Fault{
		Kind:    runfile.SerialCalls,
		Message: fmt.Sprintf("want %d calls in one reply, got one of them (serial: true allows that)", wanted),
	}
}

func tooManyRounds(replies int) runfile.Fault {
	return runfile.Fault{
		Kind:    runfile.TooManyRounds,
		Message: "the step was not done after " + phrase.Count(replies, "reply"),
	}
}

func rejectedCall(text, reason string) runfile.Fault {
	return runfile.Fault{
		Kind: runfile.RejectedCall, Want: "a valid call", Got: phrase.Clip(text, 200),
		Message: "the server rejected the model's call: " + reason,
	}
}

func choiceIgnored(choice string, calls int) runfile.Fault {
	return runfile.Fault{
		Kind: runfile.ToolChoiceIgnored, Want: "tool_choice " + choice, Got: phrase.Count(calls, "call"),
		Message: "the reply breaks tool_choice " + choice + ", which some servers ignore",
	}
}
