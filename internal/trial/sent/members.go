package sent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Member is a tool as a request has it.
type Member struct {
	*tool.Definition
	Namespace string
	// Hidden is set for a deferred tool that no search has found yet.
	Hidden bool
}

// Members returns each tool of a request by itself, also those that stand in its conversation.
func (reader *Reader) Members(r *Request) ([]Member, error) {
	listed := slices.Clone(r.In.Search.Added)
	for _, e := range r.entries {
		listed = append(listed, string(e.text))
	}
	var members []Member
	for _, text := range listed {
		group := gjson.Parse(r.filled(text))
		for _, member := range wire.Members(group) {
			e, err := reader.entryOf(r.API, []byte(member.Raw))
			if err != nil {
				return nil, err
			}
			for _, d := range e.tools {
				m := Member{Definition: d, Hidden: tool.IsDeferred(d) && !slices.Contains(r.In.Search.Loaded, d.Name)}
				if member.Raw != group.Raw {
					m.Namespace = group.Get("name").Str
				}
				members = append(members, m)
			}
		}
	}
	return members, nil
}

// Text returns all the words of the request, its tools' too.
func (r *Request) Text() string {
	var all strings.Builder
	all.WriteString(r.filledText(r.Stored.System))
	add := func(_ string, v *jsonx.Value) { all.WriteString("\n" + r.filledText(v.Text)) }
	eachText(r.body, "", add)
	for _, e := range r.entries {
		eachText(wire.Object(string(e.text)), "", add)
	}
	return all.String()
}

func (r *Request) filledText(text string) string {
	if !strings.Contains(text, "⟦") {
		return text
	}
	return gjson.Parse(r.filled(jsonx.Quote(text))).Str
}

// Length returns the number of items in the request's conversation.
func (r *Request) Length() int { return len(messages(r.body.Get(r.API.ListKey))) }

// Cut returns the request with only the first items of its conversation, and the items from a later place on.
func (r *Request) Cut(keep, from int) (head *Request, tail [][]byte) {
	items := messages(r.body.Get(r.API.ListKey))
	head = new(*r)
	head.body = r.body.Without().Set(r.API.ListKey, jsonx.NewArray(items[:min(keep, len(items))]...))
	for _, item := range items[min(from, len(items)):] {
		tail = append(tail, item.Append(nil))
	}
	return head, tail
}
