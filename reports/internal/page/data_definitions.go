package page

import (
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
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

type finding struct {
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Path     string        `json:"path,omitempty"`
	// Message and Fix are indexes of texts.
	Message int `json:"message"`
	Fix     int `json:"fix"`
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
		for _, t := range s.summary.Tools() {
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
	b.lint("")
	for _, variant := range b.Summary.Header.Variants {
		b.lint(variant)
	}
}

// rulesOfFiles judge a file as a whole, which a run's definitions, gathered from several, are not.
var rulesOfFiles = []string{"duplicate-name", "name-clash", "naming-style", "many-tools", "tool-limit", "strict-unused"}

// lint adds the findings on one variant's own definitions. Those of two variants are never offered together.
func (b *builder) lint(variant string) {
	var own []*tool.Definition
	for _, t := range b.Summary.Tools() {
		if t.Variant == variant {
			// A finding names its file, so the index takes that place.
			own = append(own, parsed(t, strconv.Itoa(b.sides[0].definitions[t.Index]))...)
		}
	}
	result, err := lint.Check(&lint.Input{Sets: []lint.Set{{Tools: own}}}, lint.Options{Disabled: rulesOfFiles})
	if err != nil {
		b.omit("Definitions have no lint findings here: %v.", err)
		return
	}
	for _, f := range result.Findings {
		if at, err := strconv.Atoi(f.File); err == nil {
			each := finding{f.Rule, f.Severity, f.Path, b.texts.add(f.Message), b.texts.add(f.Fix)}
			b.Definitions[at].Findings = append(b.Definitions[at].Findings, each)
		}
	}
}

// parsed returns nothing for a definition that a damaged file has made unreadable. The page still shows its text.
func parsed(t *runfile.Tool, file string) []*tool.Definition {
	value, err := jsonx.Parse(t.Definition)
	if err != nil {
		return nil
	}
	return tool.Extract(value, file, func(jsonx.Position, string, ...any) {})
}
