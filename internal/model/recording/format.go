// Package recording stores exchanges with models as JSON Lines that are fit to commit.
//
// Lines are appended as they come, so that a killed run loses at most its last, and sorted when the file is finished.
// It masks the environment's keys, and assumes that other credentials are already masked in what it is given.
package recording

import (
	"cmp"
	"encoding/json"
	"strconv"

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
	textLine       = "text"
	sentLine       = "sent"
	exchangeLine   = "exchange"
	resultLine     = "result"
	embedderLine   = "embedder"
	searchLine     = "search"
	embeddingLine  = "embedding"
)

var kinds = []string{
	setupLine, otherSetupLine, experimentLine, suiteLine, toolLine, textLine, sentLine, exchangeLine,
	resultLine, embedderLine, searchLine, embeddingLine,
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
func (x *exchange) api() *wire.API { return cmp.Or(apis.Stored(x.API), apis.Common) }
