package samples

import (
	"encoding/binary"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Outcome is how a trial went, without anything that the model wrote but names. Many trials share one.
type Outcome struct {
	Status runfile.Status
	// Scores follows ScoreNames after the pass rate: 'y', 'n', or '-' where a score does not apply.
	Scores [len(tally.ScoreNames) - 1]byte
	// Wanted and Called hold each tool once.
	Wanted, Called []ToolRef
	// Faults holds each distinct fault, or the error.
	Faults []Fault
}

// ToolRef is a tool by its name, with the index of the definition that the trial was offered, or -1.
type ToolRef struct {
	Name  string
	Index int
}

// Fault is a fault without its values. Want and Got are set where it counts as a [breakdown.Confusion].
type Fault struct {
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	Path string `json:"path,omitempty"`
	Want string `json:"want,omitempty"`
	Got  string `json:"got,omitempty"`
}

// read makes o that of a trial. It reuses o's lists, since most trials repeat an outcome that is known.
func (o *Outcome) read(r *tally.Run, each *runfile.Case, t *runfile.Trial) {
	o.Status = t.Status
	for i, earned := range [...]*bool{t.Selection, t.Valid, t.Arguments, t.Parallel, t.Retrieved} {
		o.Scores[i] = scoreLetter(earned)
	}
	o.Wanted = o.Wanted[:0]
	for _, name := range t.Expected {
		o.Wanted = withTool(r, o.Wanted, name, t)
	}
	o.Called = o.Called[:0]
	for _, call := range t.Calls {
		if !call.Ignored {
			o.Called = withTool(r, o.Called, call.Name, t)
		}
	}
	o.readFaults(each, t)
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

func withTool(r *tally.Run, tools []ToolRef, name string, t *runfile.Trial) []ToolRef {
	ref := ToolRef{Name: phrase.Clip(name, tally.LongestName), Index: -1}
	if slices.ContainsFunc(tools, func(other ToolRef) bool { return other.Name == ref.Name }) {
		return tools
	}
	if at := r.PlaceOf(name, t); at >= 0 {
		ref.Index = t.Tools[at]
	}
	return append(tools, ref)
}

func (o *Outcome) readFaults(each *runfile.Case, t *runfile.Trial) {
	o.Faults = o.Faults[:0]
	if t.Status == runfile.Error {
		o.Faults = append(o.Faults, Fault{Kind: tally.ReasonOf(t).Kind})
		return
	}
	hadItsTools := !breakdown.LackedTool(t)
	for _, fault := range t.Faults {
		kept := Fault{
			Kind: string(fault.Kind),
			Tool: phrase.Clip(fault.Tool, tally.LongestName),
			Path: phrase.Clip(fault.Path, tally.LongestName),
		}
		if pair, confused := breakdown.WrongCallOf(fault, each, t); confused && hadItsTools {
			kept.Want = pair.Want
			kept.Got = pair.Got
		}
		if !slices.Contains(o.Faults, kept) {
			o.Faults = append(o.Faults, kept)
		}
	}
}

// appendKey appends bytes that only an equal outcome gives.
func (o *Outcome) appendKey(key []byte) []byte {
	key = appendTexts(key, string(o.Status))
	key = append(key, o.Scores[:]...)
	for _, tools := range [...][]ToolRef{o.Wanted, o.Called} {
		key = binary.AppendVarint(key, int64(len(tools)))
		for _, ref := range tools {
			key = binary.AppendVarint(key, int64(ref.Index))
			key = appendTexts(key, ref.Name)
		}
	}
	for _, kept := range o.Faults {
		key = appendTexts(key, kept.Kind, kept.Tool, kept.Path, kept.Want, kept.Got)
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

func (o *Outcome) clone() *Outcome {
	copied := *o
	copied.Wanted = slices.Clone(o.Wanted)
	copied.Called = slices.Clone(o.Called)
	copied.Faults = slices.Clone(o.Faults)
	return &copied
}
