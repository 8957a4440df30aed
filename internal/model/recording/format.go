// Package recording stores exchanges with models as JSON Lines that are fit to commit.
package recording

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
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
)

var kinds = []string{setupLine, otherSetupLine, experimentLine, suiteLine, toolLine, exchangeLine, resultLine}

// replaceable reports whether a line of this kind gives way to a later one with its key.
func replaceable(kind string) bool {
	return kind == setupLine || kind == experimentLine || kind == suiteLine
}

// FirstFreshDraw lies above any repeat. The draws of explain and tune count on from it.
const FirstFreshDraw = 1 << 20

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
	Scoring  string    `json:"scoring,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
	// Partial is set for a run of a few cases, which leaves the last whole run's setup in force.
	Partial bool `json:"partial,omitzero"`
}

// Variant names a variant's definitions by their refs.
type Variant struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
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

// Question is a request as a recording knows it.
type Question struct {
	// Model is the name as the user gave it. Draw tells repeats of one request apart.
	Model, Case string
	Draw        int
	API         *wire.API
	// Outline is the request with a ref in place of each of Tools.
	Outline []byte
	Tools   [][]byte
}

// Key is what the question's exchange is found by.
func (q *Question) Key() string {
	digest := sha256.New()
	digest.Write([]byte(strings.Join([]string{strconv.Itoa(version), jsonx.Quote(q.Model), jsonx.Quote(q.Case), strconv.Itoa(q.Draw), q.API.Name, ""}, "\n")))
	digest.Write(q.Outline)
	return hex.EncodeToString(digest.Sum(nil)[:12])
}

// Ref is the short name under which a definition is stored.
func Ref(definition []byte) string { return stable.Hash(string(definition))[:12] }

// Canonical makes a question of any client's request, whatever its spacing and the order of its top-level members.
func Canonical(api *wire.API, body []byte) (*Question, error) {
	request, err := jsonx.ParseLoose(body)
	if err != nil {
		return nil, err
	}
	q := &Question{API: api, Model: request.Get("model").Str()}
	tools := request.Get("tools").List()
	for i, t := range tools {
		q.Tools = append(q.Tools, t.Append(nil))
		tools[i] = jsonx.NewString(Ref(q.Tools[i]))
	}
	slices.SortFunc(request.Members, func(a, b jsonx.Member) int { return strings.Compare(a.Key, b.Key) })
	q.Outline = request.Append(nil)
	return q, nil
}

// sameTools stands in a stored reply for an echo of the request's tools.
const sameTools = `["$request"]`

// echoes returns the distinct lists of tools that a reply repeats from its request.
func echoes(api *wire.API, body string) []string {
	var lists []string
	for _, echo := range api.Echoes(body) {
		list := echo.Get("tools")
		if list.Get("0").Exists() && !slices.Contains(lists, list.Raw) {
			lists = append(lists, list.Raw)
		}
	}
	return lists
}

// api returns the exchange's API. One that a later release has added is not known, and so none of our keys find it.
func (x *exchange) api() *wire.API { return cmp.Or(apis.Named(x.API), apis.Common) }

// equivalent reports whether an echoed definition says what the sent one did. Servers reorder members and add nulls.
func equivalent(echoed string, sent []byte) bool {
	if echoed == string(sent) {
		return true
	}
	a, _ := jsonx.ParseLoose([]byte(echoed))
	b, _ := jsonx.ParseLoose(sent)
	return a.Get("strict").True() == b.Get("strict").True() && a.Get("description").Str() == b.Get("description").Str() &&
		a.Get("name").Str() == b.Get("name").Str() && a.Get("parameters") != nil && jsonx.Equal(a.Get("parameters"), b.Get("parameters"))
}
