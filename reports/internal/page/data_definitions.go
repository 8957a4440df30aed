package page

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

type definition struct {
	Name string `json:"name"`
	// Place is empty where the run file has none.
	Place    string `json:"place,omitempty"`
	Server   string `json:"server,omitempty"`
	Variant  string `json:"variant,omitempty"`
	Baseline bool   `json:"baseline,omitempty"`
	// Text is the index of its indented JSON.
	Text     int       `json:"text"`
	Tokens   int       `json:"tokens"`
	Findings []finding `json:"findings,omitempty"`
}

// placeOf says where to go to edit a definition, or nothing where the run file does not.
func placeOf(t *runfile.Tool) string {
	switch {
	case t.File == "builtin" && t.Line == 0:
		return "a built-in distractor"
	case t.File == "" && t.Server != "":
		return "the server " + t.Server
	}
	return fileAndLine(t.File, t.Line)
}

func (b *builder) addDefinitions() {
	for _, s := range b.sides {
		s.definitions = map[int]int{}
		for _, t := range s.summary.Run.Tools() {
			s.definitions[t.Index] = len(b.Definitions)
			b.Definitions = append(b.Definitions, definition{
				Name:     t.Name,
				Place:    placeOf(t),
				Server:   t.Server,
				Variant:  t.Variant,
				Baseline: s.baseline,
				Text:     b.texts.add(string(jsonx.Indent(t.Definition))),
				Tokens:   tokens.Count(string(t.Definition)),
			})
		}
	}
}
