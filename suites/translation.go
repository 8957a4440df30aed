package suites

import (
	"bytes"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Translation is what a design makes of one suite. It is read-only.
type Translation struct {
	// Suite has the original's cases in their order, in the design's names. Its warnings begin with the original's.
	Suite *Suite

	// changes holds what becomes of the tools, by the suite's names. A tool that is not here stays as it is.
	changes map[string]*change
	// fresh holds the tools that replace none, and changed all that the suite itself does not offer.
	fresh, changed []*Tool
}

// change is what becomes of one tool, and of calls of it.
type change struct {
	// at is where the design asks for it.
	at jsonx.Position
	// name is what is called in its place. It is empty for a tool that is removed with no map.
	name string
	// parameters holds the new names by the old.
	parameters map[string]string
	// constants are the arguments that tell its calls from the others that go to the same tool. narrower are those of
	// such others, where they include all of these: a call that has them is not this tool's.
	constants *jsonx.Value
	narrower  []*jsonx.Value

	// added takes the place of its definition.
	added *Tool
	// versions pairs each definition of this name with its new one. A case may have a definition of its own.
	versions []version
	// target is the other tool that it is mapped to, and host the suite's name for that one, if it has any.
	target *Tool
	host   string
}

type version struct{ before, after *Tool }

// listID stands for a list of tools, which most cases share.
type listID struct {
	first  **Tool
	length int
}

// Offered returns what the design makes of base, the tools that the suite itself offers in some trial of a case.
// c is that case in t.Suite. The result may be base itself, and must not be changed.
func (t *Translation) Offered(c *Case, base []*Tool) []*Tool {
	return including(including(t.follow(base), t.fresh), c.Needs)
}

// Changed returns, in a stable order, the definitions that [Translation.Offered] may return though base lacks them.
func (t *Translation) Changed() []*Tool { return slices.Clone(t.changed) }

// follow returns a list with each tool replaced by what becomes of it.
func (t *Translation) follow(base []*Tool) []*Tool {
	if len(t.changes) == 0 {
		return base
	}
	list := make([]*Tool, 0, len(base)+len(t.fresh))
	for _, d := range base {
		switch c := t.changes[d.Name]; {
		case c == nil:
			list = append(list, d)
		case c.name == "":
		case c.target == nil:
			list = append(list, c.versionOf(d))
		case tool.Find(base, c.host) == nil: // a tool that is there already keeps its place
			list = appendNew(list, c.target)
		}
	}
	return list
}

// versionOf also knows a definition by its content, since a run has one stand for all that are the same.
func (c *change) versionOf(d *Tool) *Tool {
	i := slices.IndexFunc(c.versions, func(v version) bool { return v.before == d })
	if i < 0 {
		text := tool.Bare(d)
		i = slices.IndexFunc(c.versions, func(v version) bool { return bytes.Equal(tool.Bare(v.before), text) })
	}
	if i < 0 {
		return c.redefine(d)
	}
	return c.versions[i].after
}

func (c *change) redefine(d *Tool) *Tool {
	if c.added != nil {
		d = c.added
	}
	if c.name == d.Name && len(c.parameters) == 0 {
		return d
	}
	return tool.Renamed(d, c.name, c.parameters)
}

// including returns a list followed by those of the tools whose names it lacks. It never writes to the list.
func including(list, tools []*Tool) []*Tool {
	list = slices.Clip(list)
	for _, d := range tools {
		if tool.Find(list, d.Name) == nil {
			list = append(list, d)
		}
	}
	return list
}
