// Package recording stores exchanges with models as JSON Lines that are fit to commit.
//
// Lines are appended as they come, so that a killed run loses at most its last, and sorted when the file is finished.
// It masks the environment's keys, and assumes that other credentials are already masked in what it is given.
package recording

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// version covers the lines and the way that keys are made.
const version = 1

// The types of line, in the order that a finished file has them.
const (
	headerLine     = "recording"
	setupLine      = "setup"
	otherSetupLine = "other_setup"
	experimentLine = "experiment"
	suiteLine      = "suite"
	toolLine       = "tool"
	exchangeLine   = "exchange"
	resultLine     = "result"
	embedderLine   = "embedder"
	searchLine     = "search"
	embeddingLine  = "embedding"
)

var kinds = []string{
	setupLine, otherSetupLine, experimentLine, suiteLine, toolLine, exchangeLine, resultLine,
	embedderLine, searchLine, embeddingLine,
}

// replaceable reports whether a line of this kind gives way to a later one with its key.
func replaceable(kind string) bool {
	return isNote(kind) || kind == searchLine
}

// isNote reports whether a line of this kind says how the recording was last made.
func isNote(kind string) bool {
	return kind == setupLine || kind == experimentLine || kind == suiteLine || kind == embedderLine
}

// FirstFreshDraw lies above any repeat. The draws of explain and tune count on from it.
const FirstFreshDraw = 1 << 20

// FirstConfirmingDraw lies above those. The draws of variations and of suspect cases count on from it.
const FirstConfirmingDraw = 1 << 21

var header = `{"type":"` + headerLine + `","version":` + strconv.Itoa(version) + "}\n"

// Setup is how a model was run, which a replay takes as its defaults.
type Setup struct {
	Model runfile.Model `json:"model"`
	// Case is set where the setup holds for one case alone, as after an import.
	Case     string    `json:"case,omitempty"`
	Seed     int64     `json:"seed"`
	Repeat   int       `json:"repeat"`
	Counts   []int     `json:"counts,omitempty"`
	Pick     string    `json:"pick,omitempty"`
	Draw     string    `json:"draw,omitempty"`
	Scoring  string    `json:"scoring,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	// Auto is set where the run asked in rounds, and AgainstBaseline where those depended on a baseline.
	Auto            *runfile.Auto `json:"auto,omitzero"`
	AgainstBaseline bool          `json:"against_baseline,omitzero"`
	// PassedOver names the variants, the base among them, that the run had and was told not to run.
	PassedOver []string `json:"passed_over,omitempty"`
	// Sources says where the definitions came from that the suites do not hold. Older recordings lack it.
	Sources *Sources `json:"sources,omitzero"`
	// Partial is set for a run of a few cases, which leaves the last whole run's setup in force.
	Partial bool `json:"partial,omitzero"`
}

// Sources names the MCP servers of a run and, for a sweep, the files of its distractors.
type Sources struct {
	Servers     []string `json:"servers,omitempty"`
	Distractors []string `json:"distractors,omitempty"`
}

// Variant names a variant's definitions by their refs.
type Variant struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	// AsWritten is set where those are as a suite has them. Older recordings hold them in the shape of the model's API.
	AsWritten bool `json:"as_written,omitzero"`
	// Design is the whole of a variant that is one.
	Design json.RawMessage `json:"design,omitempty"`
	// File is the path of the file that it was read from, if one, from the folder of the run's first suite.
	File string `json:"file,omitempty"`
}

// Ran reports whether the variant of this name, which may be the base, was run.
func (s *Setup) Ran(variant string) bool {
	if variant == runfile.BaseVariant {
		return !slices.Contains(s.PassedOver, variant)
	}
	return slices.ContainsFunc(s.Variants, func(v Variant) bool { return v.Name == variant })
}

func (s *Setup) key() string {
	return stable.Hash(s.Model.Name, s.Case, strconv.FormatBool(len(s.Counts) > 0))
}

type definition struct {
	Definition json.RawMessage `json:"definition"`
}

type exchange struct {
	Case  string `json:"case,omitempty"`
	Model string `json:"model"`
	Draw  int    `json:"draw"`
	API   string `json:"api"`
	// After is the key of the exchange whose messages come before those in Request. RequestBytes counts them all.
	After        string          `json:"after,omitempty"`
	RequestBytes int             `json:"request_bytes,omitzero"`
	Request      json.RawMessage `json:"request"`
	ID           string          `json:"id"`
	Imported     bool            `json:"imported,omitzero"`
	Status       int             `json:"status"`
	LatencyMS    float64         `json:"latency_ms,omitzero"`
	FirstCallMS  float64         `json:"first_call_ms,omitzero"`
	Body         string          `json:"body"`
}

// Result is what a live tool returned.
type Result struct {
	Content    string  `json:"content"`
	DurationMS float64 `json:"duration_ms"`
}

// api returns the exchange's API. One that a later release has added is not known, and so none of our keys find it.
func (x *exchange) api() *wire.API { return cmp.Or(apis.Named(x.API), apis.Common) }
