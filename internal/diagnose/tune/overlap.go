package tune

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Two tools overlap only if they are confused in one of so many trials that expect either.
const confusedOneIn = 4

// Overlap is two tools that the model takes for each other, whatever the writer said of them.
type Overlap struct {
	Tools [2]string `json:"tools"`
	// Confused counts the search trials, as written, in which each was wanted and the other called.
	Confused [2]int `json:"confused"`
	// Sketch is a design that makes one tool of them. It is nil where no simple one fits the suite.
	Sketch *jsonx.Value `json:"sketch,omitzero"`
}

// overlaps returns the pairs that are confused both ways, and whose confusion no rewrite of either has halved.
func (s *search) overlaps() []Overlap {
	var all []Overlap
	confused := s.confusions(s.base)
	for i, a := range s.own {
		for j, b := range s.own[:i] {
			o := Overlap{Tools: [2]string{b.Name, a.Name}}
			o.Confused = between(confused, o.Tools)
			if min(o.Confused[0], o.Confused[1]) > 0 && s.isOften(o) && s.withstood(o, i, j) {
				o.Sketch = s.sketch(b, a)
				all = append(all, o)
			}
		}
	}
	return all
}

// confusions counts the search trials by the tool wanted and the one called, in the suite's names.
func (s *search) confusions(of *side) map[[2]string]int {
	counts := map[[2]string]int{}
	for _, c := range s.Search {
		for _, trial := range of.trials[c.ID] {
			wrong := slices.IndexFunc(trial.Faults, func(f runfile.Fault) bool { return f.Kind == runfile.WrongTool })
			if wrong >= 0 {
				fault := trial.Faults[wrong]
				counts[[2]string{of.draft.suiteName(fault.Want), of.draft.suiteName(fault.Got)}]++
			}
		}
	}
	return counts
}

func between(confused map[[2]string]int, tools [2]string) [2]int {
	return [2]int{confused[tools], confused[[2]string{tools[1], tools[0]}]}
}

func (s *search) isOften(o Overlap) bool {
	trials := 0
	for _, c := range s.Search {
		for _, trial := range s.base.trials[c.ID] {
			if slices.Contains(trial.Expected, o.Tools[0]) || slices.Contains(trial.Expected, o.Tools[1]) {
				trials++
			}
		}
	}
	return confusedOneIn*(o.Confused[0]+o.Confused[1]) >= trials
}

// withstood reports whether some draft changed a tool at one of the places, and none halved the confusion.
func (s *search) withstood(o Overlap, first, second int) bool {
	tried := false
	for _, next := range s.drafts {
		if !next.draft[first].changed() && !next.draft[second].changed() {
			continue
		}
		tried = true
		left := between(s.confusions(next), o.Tools)
		if 2*(left[0]+left[1]) <= o.Confused[0]+o.Confused[1] {
			return false
		}
	}
	return tried
}

// sketch has the first tool take the calls of both. It adds no parameter to choose between them, since the model
// would confuse its values as it does the tools.
func (t *Tuning) sketch(kept, gone *tool.Definition) *jsonx.Value {
	design := jsonx.Pair("add", jsonx.NewArray(asValue(merged(kept, gone))))
	design.Add("map", jsonx.Pair(gone.Name, jsonx.NewString(kept.Name)))
	if _, _, err := t.jobsUnder(design); err != nil {
		return nil
	}
	return jsonx.Pair("design", design)
}

// merged has the descriptions and parameters of both tools, and requires what both do.
func merged(kept, gone *tool.Definition) *tool.Definition {
	schema := tool.SchemaOf(kept).Source().Clone()
	properties := jsonx.NewObject()
	for _, member := range slices.Concat(schema.Get("properties").Fields(), propertiesOf(gone)) {
		if properties.Get(member.Key) == nil {
			properties.Add(member.Key, member.Value)
		}
	}
	schema.Set("properties", properties)
	if required := schema.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(name *jsonx.Value) bool {
			return !slices.Contains(tool.SchemaOf(gone).Node.Required(), name.Text)
		})
	}
	description := kept.Description
	if gone.Description != description {
		description += " " + gone.Description
	}
	return &tool.Definition{Name: kept.Name, Description: description, Parameters: schema.Append(nil)}
}

func propertiesOf(d *tool.Definition) []jsonx.Member {
	return tool.SchemaOf(d).Source().Get("properties").Fields()
}
