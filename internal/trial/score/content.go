package score

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// checkContent holds a step's last reply to reply, response_schema and output.
func (j *judge) checkContent(reply *wire.Reply) {
	text := Spoken(reply)
	if j.Reply != nil {
		j.hold(runfile.WrongReply, "", match.Of(j.Reply), jsonx.NewString(text), nil)
	}
	switch {
	case j.ResponseSchema == nil && j.Output == nil:
	case j.ResponseSchema == nil && slices.ContainsFunc(j.calls, func(made call) bool { return !made.hosted }):
		for _, made := range j.calls {
			if made.arguments != nil && !made.hosted {
				j.hold(runfile.WrongOutput, made.Name, match.Of(j.Output), made.arguments, j.schemaOf(made.tool).Node)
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
	j.hold(runfile.WrongOutput, "", match.Of(j.Output), output, node)
}

func (j *judge) hold(kind runfile.FaultKind, name string, m *match.Matcher, v *jsonx.Value, node *schema.Node) {
	found, err := m.MatchWith(j.meaning, v, node)
	j.undecided = cmp.Or(j.undecided, err)
	for _, mismatch := range found[:min(len(found), maxViolations)] {
		j.add(difference(kind, name, mismatch.Path, mismatch.Want, mismatch.Got))
	}
}
