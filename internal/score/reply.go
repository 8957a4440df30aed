package score

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/match"
	"github.com/tooltrial/tooltrial/internal/schema"
	"github.com/tooltrial/tooltrial/internal/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Spoken returns a reply's text without the reasoning that some servers leave at its start.
func Spoken(reply *wire.Reply) string {
	text := strings.TrimSpace(reply.Text)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

// checkReply finds what is wrong with a reply whatever was expected of it.
func (j *judge) checkReply(reply *wire.Reply) {
	text := Spoken(reply)
	switch {
	case reply.Rejected != "":
		j.add(runfile.Fault{Kind: runfile.RejectedCall, Want: "a valid call", Got: lexical.Clip(text, 200), Message: "the server rejected the model's call: " + reply.Rejected})
		return
	case reply.Refusal != "":
		j.add(difference(runfile.Refusal, "", "", "an answer", "the refusal "+quoted(reply.Refusal)))
		return
	case len(reply.Calls) > 0 && reply.Truncated:
		j.truncated()
	case len(reply.Calls) > 0:
	case text == "":
		j.add(difference(runfile.EmptyReply, "", "", "text or a call", "neither"))
		if reply.Truncated {
			j.truncated()
		}
	case reply.Truncated && (slices.Contains(reply.Repairs, "phantom_call") || j.beginsCall(text)):
		j.truncated()
	case j.writesCall(text):
		j.add(runfile.Fault{Kind: runfile.CallInText, Want: "a call or plain text", Got: lexical.Clip(text, 200),
			Message: "a call is written in the text; check the server's tool parser and chat template"})
	}
	if j.disobeys(reply) {
		j.add(runfile.Fault{Kind: runfile.ToolChoiceIgnored, Want: "tool_choice " + j.ToolChoice, Got: lexical.Count(len(reply.Calls), "call"),
			Message: "the reply breaks tool_choice " + j.ToolChoice + ", which some servers ignore"})
	}
}

func (j *judge) truncated() {
	j.add(runfile.Fault{Kind: runfile.Truncated, Want: "a whole reply", Got: "part of one", Message: "the token limit ended the reply"})
}

func quoted(text string) string { return jsonx.Quote(lexical.Clip(text, 200)) }

var (
	callMarkup  = regexp.MustCompile(`<tool_calls?>|<function=|<function_calls?>|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|<[|｜]tool[_▁]call|to=functions\.`)
	namedInJSON = regexp.MustCompile(`"(?:name|tool|function)"\s*:\s*"([^"]{1,128})"`)
	bareCall    = regexp.MustCompile("^(?:```\\w*\\s*)?\\[?([\\w.-]+)\\((?s:.*)\\)\\]?\\s*(?:```)?$")
)

func (j *judge) namesOffered(found []string) bool {
	return found != nil && tool.Find(j.offered, found[1]) != nil
}

// beginsCall reports whether a cut text was on its way to a call.
func (j *judge) beginsCall(text string) bool {
	return j.writesCall(text+")") || j.ResponseSchema == nil && slices.ContainsFunc(namedInJSON.FindAllStringSubmatch(text, 20), j.namesOffered)
}

func (j *judge) writesCall(text string) bool {
	if strings.ContainsAny(text, "<[=") && callMarkup.MatchString(text) || strings.Contains(text, "(") && j.namesOffered(bareCall.FindStringSubmatch(text)) {
		return true
	}
	return j.ResponseSchema == nil && (strings.Contains(text, `"arguments"`) || strings.Contains(text, `"parameters"`)) &&
		slices.ContainsFunc(namedInJSON.FindAllStringSubmatch(text, 20), j.namesOffered)
}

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
		return choice == "none" && len(reply.Calls) > 0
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
	case j.ResponseSchema == nil && len(j.calls) > 0:
		for _, made := range j.calls {
			if made.arguments != nil {
				j.hold(runfile.WrongOutput, made.Name, j.Output, made.arguments, tool.SchemaOf(made.tool).Node)
			}
		}
	case len(reply.Calls) > 0:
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
		s := tool.SchemaOf(j.ResponseSchema)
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
