package score

import (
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
	if named != nil && reply.FromServer() && wire.HostedType(named) != "" {
		return nil // a function that the model made up, under a hosted tool's name
	}
	return named
}
