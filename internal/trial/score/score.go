// Package score judges a model's replies against one step of a case. It is a
// pure function, whose result does not depend on the order of calls or expectations
// unless the step is ordered.
package score

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Verdict is the judgement of a step. It passes if it has no faults.
type Verdict struct {
	runfile.Scores
	Faults []runfile.Fault
	// Expected names the tool of each call in the alternative that was scored.
	Expected []string
	// Again is set where nothing is wrong yet, and the model is to be answered and asked once more.
	Again bool
}

// call is a call that counts, with what its tool and arguments turned out to be.
type call struct {
	wire.Call
	// reply is the index of its reply, and place its number among the step's calls as they were made.
	reply, place int
	hosted       bool
	// tool is nil if it was not offered, and arguments if they are not a JSON object.
	tool      *tool.Definition
	arguments *jsonx.Value
}

type judge struct {
	*suites.Step
	offered   []*tool.Definition
	replies   []*wire.Reply
	calls     []call
	faults    []runfile.Fault
	undecided error
}

// Step judges the replies that a step has had so far. An error means that a check could not be decided.
func Step(step *suites.Step, offered []*tool.Definition, replies []*wire.Reply) (Verdict, error) {
	j := &judge{Step: step, offered: offered, replies: replies}
	last := replies[len(replies)-1]
	j.readCalls()
	valid := j.validate()
	if last.Rejected != "" {
		valid = new(false)
	}
	j.checkReply(last)
	best, unfinished := j.bestAlternative()
	verdict := Verdict{Scores: best.Scores, Expected: best.expected}
	verdict.Valid = valid

	onlyIgnored := !j.lastReplyCounts()
	if len(j.faults) == 0 && last.Waits() && (onlyIgnored || unfinished && j.serial()) {
		verdict.Again = len(replies) < step.MaxRounds
		if verdict.Again {
			return verdict, j.undecided
		}
		j.add(runfile.Fault{Kind: runfile.TooManyRounds, Message: "the step was not done after " + phrase.Count(len(replies), "reply")})
	} else if unfinished && len(j.calls) == 1 && len(best.expected) > 1 && !j.serial() {
		j.add(runfile.Fault{Kind: runfile.SerialCalls, Message: fmt.Sprintf("want %d calls in one reply, got one of them (serial: true allows that)", len(best.expected))})
	}
	if last.Truncated && len(last.Calls) == 0 && len(best.faults) > 0 {
		j.truncated()
	}
	j.checkContent(last)
	verdict.Faults = slices.Concat(j.faults, best.faults)
	return verdict, j.undecided
}

// lastReplyCounts reports whether the last reply holds a call that is judged.
func (j *judge) lastReplyCounts() bool {
	return slices.ContainsFunc(j.calls, func(c call) bool { return c.reply == len(j.replies)-1 })
}

// Ignored reports whether a step answers calls of this tool without judging them.
func Ignored(step *suites.Step, offered []*tool.Definition, name string) bool {
	return slices.Contains(step.Ignore, name) && tool.Find(offered, name) != nil
}

func (j *judge) add(fault runfile.Fault) {
	if !slices.Contains(j.faults, fault) {
		j.faults = append(j.faults, fault)
	}
}

// schemaOf returns a tool's schema without the checks that the step lets go.
func (j *judge) schemaOf(d *tool.Definition) *schema.Schema {
	var relax schema.Relax
	for _, name := range j.Relax {
		schema.ParseRelax(name, &relax)
	}
	return tool.SchemaOf(d).Relaxed(relax)
}

func (j *judge) parallelOff() bool { return j.ParallelToolCalls != nil && !*j.ParallelToolCalls }

func (j *judge) serial() bool { return j.Serial || j.parallelOff() }

func (j *judge) readCalls() {
	for i, reply := range j.replies {
		for index, made := range Made(j.offered, reply) {
			used := j.toolOf(reply, index)
			if used != nil && slices.Contains(j.Ignore, made.Name) {
				continue
			}
			hosted := index < len(reply.Hosted)
			j.calls = append(j.calls, call{Call: made, reply: i, place: len(j.calls), hosted: hosted, tool: used})
		}
	}
	slices.SortFunc(j.calls, func(a, b call) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Arguments, b.Arguments), a.reply-b.reply)
	})
}

// validate checks each call against its tool alone.
func (j *judge) validate() *bool {
	if len(j.calls) == 0 {
		return nil
	}
	for i := range j.calls {
		c := &j.calls[i]
		if c.tool == nil {
			j.add(unknownTool(c.Name, j.offered))
			continue
		}
		if wire.HostedType(c.tool) != "" {
			c.arguments = j.parse(c.Name, c.Arguments) // its schema is the provider's
			continue
		}
		if !tool.IsFunction(c.tool) {
			c.arguments = jsonx.NewObject() // a custom tool takes any text
			continue
		}
		c.arguments = j.object(c.Name, c.Arguments, j.schemaOf(c.tool))
	}
	return new(len(j.faults) == 0)
}

func unknownTool(name string, offered []*tool.Definition) runfile.Fault {
	hint := phrase.Suggest(name, tool.Names(offered))
	if strings.Contains(name, "<|") {
		hint = "; the name holds a control token, so the server's tool parser is at fault"
	}
	name = phrase.Clip(name, 200)
	return runfile.Fault{Kind: runfile.UnknownTool, Tool: name, Want: "an offered tool", Got: name, Message: fmt.Sprintf("no tool named %q was offered%s", name, hint)}
}

// object reads and validates a call's arguments. It returns nil unless they are a JSON object.
func (j *judge) object(name, text string, s *schema.Schema) *jsonx.Value {
	v := j.parse(name, text)
	if v == nil {
		return nil
	}
	if !v.Is(jsonx.Object) {
		got := schema.Show(v)
		if inner, _ := jsonx.Parse([]byte(v.Str())); inner.Is(jsonx.Object) {
			got += " (double-encoded: JSON inside a string)"
		}
		j.add(difference(runfile.SchemaViolation, name, "", "a JSON object", got))
		return nil
	}
	j.conform(name, v, s)
	return v
}

func (j *judge) parse(name, text string) *jsonx.Value {
	v, err := jsonx.Parse([]byte(text))
	syntax, malformed := errors.AsType[*jsonx.SyntaxError](err)
	if !malformed {
		return v
	}
	reason := syntax.Reason
	if syntax.Unfinished && text != "" {
		reason += ", probably at the token limit"
	}
	j.add(difference(runfile.MalformedJSON, name, "", "JSON", fmt.Sprintf("%s (%s)", cmp.Or(phrase.Clip(text, 200), "nothing"), reason)))
	return nil
}

// maxViolations keeps one wild value from filling a report.
const maxViolations = 20

func (j *judge) conform(name string, v *jsonx.Value, s *schema.Schema) {
	violations, err := s.Validate(v)
	j.undecided = cmp.Or(j.undecided, err)
	for _, violation := range violations[:min(len(violations), maxViolations)] {
		kind := runfile.SchemaViolation
		if violation.Invented {
			kind = runfile.UnknownArgument
		}
		j.add(difference(kind, name, violation.Path, violation.Want, violation.Got))
	}
}

func difference(kind runfile.FaultKind, name, path, want, got string) runfile.Fault {
	message := "want " + want + ", got " + got
	if place := strings.TrimSpace(name + " " + path); place != "" {
		message = place + ": " + message
	}
	return runfile.Fault{Kind: kind, Tool: name, Path: path, Want: want, Got: got, Message: message}
}

// Wanted words what a step expects.
func Wanted(step *suites.Step) string {
	var alternatives, parts []string
	joint := " + "
	if step.Ordered {
		joint = " then "
	}
	for _, calls := range step.Expect {
		texts := make([]string, len(calls))
		for i, expected := range calls {
			texts[i] = expected.String()
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(texts, joint), "no call"))
	}
	note := func(applies bool, text func() string) {
		if applies {
			parts = append(parts, text())
		}
	}
	note(len(alternatives) > 0, func() string { return strings.Join(alternatives, " or ") })
	note(step.AnyCall, func() string { return "any valid call" })
	note(len(step.Forbid) > 0, func() string { return "never " + strings.Join(step.Forbid, ", ") })
	note(step.Reply != nil, func() string { return "reply " + step.Reply.String() })
	note(step.ResponseSchema != nil, func() string { return "output that fits the schema" })
	note(step.Output != nil, func() string { return "output " + step.Output.String() })
	return cmp.Or(strings.Join(parts, "; "), "valid calls")
}
