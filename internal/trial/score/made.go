package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Made returns all of a reply's calls: its hosted ones, each under the name that its tool has in the suite, and then
// the others. A hosted call that no offered tool accounts for is named by its type.
func Made(offered []*tool.Definition, reply *wire.Reply) []wire.Call {
	if len(reply.Hosted) == 0 {
		return reply.Calls
	}
	var calls []wire.Call
	for _, hosted := range reply.Hosted {
		call := wire.Call{ID: hosted.ID, Name: hosted.Type, Arguments: hosted.Arguments}
		if used := hosted.Tool(offered); used != nil {
			call.Name = used.Name
		}
		calls = append(calls, call)
	}
	return append(calls, reply.Calls...)
}

// toolOf returns the tool of the call at an index of Made, or nil if none such was offered.
func (j *judge) toolOf(reply *wire.Reply, index int) *tool.Definition {
	if index < len(reply.Hosted) {
		return reply.Hosted[index].Tool(j.offered)
	}
	named := tool.Find(j.offered, reply.Calls[index-len(reply.Hosted)].Name)
	if named != nil && reply.FromServer() && wire.HostedType(named) != "" && !wire.CalledByName(named) {
		return nil // a function that the model made up, under a hosted tool's name
	}
	return named
}

// call is a call that counts, with what its tool and arguments turned out to be.
type call struct {
	wire.Call
	// reply is the index of its reply, and place its number among the step's calls as they were made.
	reply, place int
	hosted       bool
	forbidden    bool
	// tool is nil if it was not offered, and arguments if they are not a JSON object.
	tool      *tool.Definition
	arguments *jsonx.Value
}

func (c call) String() string { return phrase.Clip(c.Name+"("+c.Arguments+")", 300) }

func (j *judge) readCalls() {
	for i, reply := range j.replies {
		for index, made := range Made(j.offered, reply) {
			used := j.toolOf(reply, index)
			if j.ignores(used, made) {
				continue
			}
			j.calls = append(j.calls, call{
				Call: made, reply: i, place: len(j.calls), tool: used,
				hosted: index < len(reply.Hosted), forbidden: j.forbids(used, made),
			})
		}
	}
	// Judging them in this order keeps the verdict, and its wording, apart from the order in which they came.
	slices.SortFunc(j.calls, func(a, b call) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Arguments, b.Arguments), a.reply-b.reply)
	})
}

// lastReplyCounts reports whether the last reply holds a call that is judged.
func (j *judge) lastReplyCounts() bool {
	return slices.ContainsFunc(j.calls, func(c call) bool { return c.reply == len(j.replies)-1 })
}
