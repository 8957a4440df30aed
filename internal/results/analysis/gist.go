package analysis

import (
	"encoding/binary"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Gist is how a trial went, without anything that the model wrote but names. Many trials share one.
type Gist struct {
	Status runfile.Status
	// Scores follows ScoreNames after the pass rate: 'y', 'n', or '-' where a score does not apply.
	Scores [len(ScoreNames) - 1]byte
	// Wanted and Called hold each tool once.
	Wanted, Called []ToolRef
	// Slips holds each distinct fault, or the error.
	Slips []Slip
}

// ToolRef is a tool by its name, with the index of the definition that the trial was offered, or -1.
type ToolRef struct {
	Name  string
	Index int
}

// Slip is a fault without its values. Want and Got are set where it counts as a [Confusion].
type Slip struct {
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	Path string `json:"path,omitempty"`
	Want string `json:"want,omitempty"`
	Got  string `json:"got,omitempty"`
}

// read makes g the gist of a trial. It reuses g's lists, since most trials repeat a gist that is known.
func (g *Gist) read(r *Run, each *runfile.Case, t *runfile.Trial) {
	g.Status = t.Status
	for i, earned := range [...]*bool{t.Selection, t.Valid, t.Arguments, t.Parallel, t.Retrieved} {
		g.Scores[i] = scoreLetter(earned)
	}
	g.Wanted = g.Wanted[:0]
	for _, name := range t.Expected {
		g.Wanted = r.withTool(g.Wanted, name, t)
	}
	g.Called = g.Called[:0]
	for _, call := range t.Calls {
		if !call.Ignored {
			g.Called = r.withTool(g.Called, call.Name, t)
		}
	}
	g.readSlips(each, t)
}

func scoreLetter(earned *bool) byte {
	switch {
	case earned == nil:
		return '-'
	case *earned:
		return 'y'
	}
	return 'n'
}

func (r *Run) withTool(tools []ToolRef, name string, t *runfile.Trial) []ToolRef {
	ref := ToolRef{Name: phrase.Clip(name, longestName), Index: -1}
	if slices.ContainsFunc(tools, func(other ToolRef) bool { return other.Name == ref.Name }) {
		return tools
	}
	if at := r.placeOf(name, t); at >= 0 {
		ref.Index = t.Tools[at]
	}
	return append(tools, ref)
}

// placeOf returns where a tool stood in the list that a trial was offered, or -1.
func (r *Run) placeOf(name string, t *runfile.Trial) int {
	return slices.IndexFunc(t.Tools, func(index int) bool { return r.toolName(index) == name })
}

func (g *Gist) readSlips(each *runfile.Case, t *runfile.Trial) {
	g.Slips = g.Slips[:0]
	if t.Status == runfile.Error {
		g.Slips = append(g.Slips, Slip{Kind: reasonOf(t).Kind})
		return
	}
	hadItsTools := !slices.ContainsFunc(t.Faults, isNotRetrieved)
	for _, fault := range t.Faults {
		slip := Slip{
			Kind: string(fault.Kind),
			Tool: phrase.Clip(fault.Tool, longestName),
			Path: phrase.Clip(fault.Path, longestName),
		}
		if pair, confused := mixUpOf(fault, each, t); confused && hadItsTools {
			slip.Want = pair.want
			slip.Got = pair.got
		}
		if !slices.Contains(g.Slips, slip) {
			g.Slips = append(g.Slips, slip)
		}
	}
}

// appendKey appends bytes that only an equal gist gives.
func (g *Gist) appendKey(key []byte) []byte {
	key = appendTexts(key, string(g.Status))
	key = append(key, g.Scores[:]...)
	for _, tools := range [...][]ToolRef{g.Wanted, g.Called} {
		key = binary.AppendVarint(key, int64(len(tools)))
		for _, ref := range tools {
			key = binary.AppendVarint(key, int64(ref.Index))
			key = appendTexts(key, ref.Name)
		}
	}
	for _, slip := range g.Slips {
		key = appendTexts(key, slip.Kind, slip.Tool, slip.Path, slip.Want, slip.Got)
	}
	return key
}

func appendTexts(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = binary.AppendVarint(key, int64(len(text)))
		key = append(key, text...)
	}
	return key
}

func (g *Gist) clone() *Gist {
	copied := *g
	copied.Wanted = slices.Clone(g.Wanted)
	copied.Called = slices.Clone(g.Called)
	copied.Slips = slices.Clone(g.Slips)
	return &copied
}
