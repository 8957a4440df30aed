package plan

import (
	"cmp"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// RecordedDesign starts the name, in messages, of a design that came from a recording and so has no file.
const RecordedDesign = "the recorded design "

// builtin is the origin of the built-in distractors.
const builtin = "builtin"

// ToolLine returns the line that describes the tool with this index.
func (p *Plan) ToolLine(index int) *runfile.Tool {
	e := p.catalog.entries[index]
	origin := tool.OriginOf(e.Definition)
	line := &runfile.Tool{
		Index:      index,
		Name:       e.Name,
		Server:     cmp.Or(toolname.Server(e.Name), origin.Server),
		Variant:    e.variant,
		Definition: tool.Bare(e.Definition),
	}
	line.File, line.Line = placeOf(origin)
	return line
}

// ToolLines returns the lines of all definitions, whether or not a trial is offered them.
func (p *Plan) ToolLines() []*runfile.Tool {
	var lines []*runfile.Tool
	for index := range p.ToolTotal() {
		lines = append(lines, p.ToolLine(index))
	}
	return lines
}

// Missed returns the indexes of the tools that a trial's search did not find. No model saw them, but whoever mends
// the search needs their definitions.
func (j Job) Missed(t *runfile.Trial) []int {
	var missed []*tool.Definition
	for _, fault := range t.Faults {
		if fault.Kind == runfile.NotRetrieved {
			missed = append(missed, tool.Find(j.Offered, fault.Tool))
		}
	}
	return j.Indexes(missed)
}

// placeOf returns where a user would go to edit a definition.
func placeOf(origin tool.Origin) (file string, line int) {
	switch {
	case origin.File == builtin:
		return builtin, 0
	case origin.Source == nil, origin.Source.Line == 0, strings.HasPrefix(origin.File, RecordedDesign):
		return "", 0
	}
	named := cmp.Or(origin.Source.Get("name"), origin.Source)
	return origin.File, int(cmp.Or(named.Line, origin.Source.Line))
}
