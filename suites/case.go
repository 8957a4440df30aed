package suites

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Case is one conversation and what the model should do in it.
type Case struct {
	ID string
	// File and Line say where the case is written.
	File string
	Line int
	Tags []string
	// System is the system prompt, if any, with the instructions of the MCP servers whose tools the case has.
	System string
	// Messages is the opening of the conversation, in Chat Completions form.
	Messages []json.RawMessage
	// Tools is what a run offers, in the order written.
	Tools []*Tool
	// Needs is the part of Tools that a sweep offers at every count.
	Needs []*Tool
	// Exclude names the tools that a sweep never adds.
	Exclude []string
	Steps   []*Step
	// Leaderboard holds a BFCL case's own line and ground truth, as JSON. It is nil for other cases.
	Leaderboard json.RawMessage
	// Accepted is the reason for which a gate may lose the case. It is empty for most.
	Accepted string
	// Conversation is the id of the trace or conversation that the case was imported from, and LoggedBy its model.
	Conversation, LoggedBy string
	// Sent is the request that a program made of the prompt, from which System and Tools were taken. It is nil where
	// tooltrial makes the request.
	Sent *runfile.Sent

	// ownSystem is System as it was written.
	ownSystem string
	// tempting names the tools written under needs.
	tempting []string
	// answersLater is set where one step was written, and a second was made for its structured output.
	answersLater bool
}

// Step is one turn of the model, which may take several replies.
type Step struct {
	// User is a further message from the user, sent before the turn.
	User string
	// Expect lists the acceptable sets of calls; an empty set means no call. With none listed, any calls are free.
	Expect [][]Expected
	// AnyCall demands at least one call where Expect is empty.
	AnyCall bool
	// Forbid names tools that must not be called, and Ignore tools whose calls are answered but not judged.
	Forbid, Ignore []string
	// ForbidCalls and IgnoreCalls are the same for only those calls of a tool whose arguments fit.
	ForbidCalls, IgnoreCalls []Expected
	// Serial lets the expected calls come over several replies.
	Serial bool
	// Ordered demands the expected calls in the order that they are listed.
	Ordered bool
	// Relax names the checks of a schema that are let go: formats, offsets, patterns or unicode.
	Relax []string
	// MaxRounds is the most replies that the step may take.
	MaxRounds int
	// ToolChoice is "", auto, none, required or a tool's name.
	ToolChoice        string
	ParallelToolCalls *bool
	// ResponseSchema describes structured output; its Parameters are the schema.
	ResponseSchema *Tool
	// Reply constrains the reply's text, and Output its structured output.
	Reply, Output *Matcher
	// Results holds what is sent back for calls. The first that fits is used.
	Results []Result
	// Logged is the reply that later steps have in their history, whatever the model says. In a case, every step has
	// one, or none does.
	Logged *Logged
	// Allow lists the differences from Logged that are no faults.
	Allow []Allowance
}

// Forbidden returns Forbid and ForbidCalls as one list.
func (s *Step) Forbidden() []Expected { return append(anyCallOf(s.Forbid), s.ForbidCalls...) }

// Ignored returns Ignore and IgnoreCalls as one list.
func (s *Step) Ignored() []Expected { return append(anyCallOf(s.Ignore), s.IgnoreCalls...) }

func anyCallOf(names []string) []Expected {
	var calls []Expected
	for _, name := range names {
		calls = append(calls, Expected{Tool: name})
	}
	return calls
}

// Expected is a call that the model should make.
type Expected struct {
	Tool      string
	Arguments *Matcher
}

// String writes the expectation as name(arguments).
func (e Expected) String() string {
	if e.Arguments == nil {
		return e.Tool + "(…)"
	}
	return e.Tool + "(" + e.Arguments.String() + ")"
}

// Result is the scripted answer to calls of a tool whose arguments fit When.
type Result struct {
	Tool    string
	When    *Matcher
	Content string
}

// Prompt returns the text of the last user message that opens the case.
func (c *Case) Prompt() string {
	for _, v := range slices.Backward(c.Messages) {
		message, _ := jsonx.Parse(v)
		if message.Get("role").Str() != "user" {
			continue
		}
		var text strings.Builder
		text.WriteString(message.Get("content").Str())
		for _, part := range message.Get("content").List() {
			text.WriteString(part.Get("text").Str())
		}
		return text.String()
	}
	return ""
}

// ExpectsNoCall reports whether every step wants an answer without a call.
func (c *Case) ExpectsNoCall() bool {
	return !slices.ContainsFunc(c.Steps, func(step *Step) bool { return !step.wantsNoCall() })
}
