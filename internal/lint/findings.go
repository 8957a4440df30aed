package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Severity is how much a finding matters.
type Severity string

// An Error would be refused by an API, and a Warning makes models err.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

var severities = []Severity{Error, Warning, Info}

// Finding is one thing to change.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Tool is empty for a finding about a whole file.
	Tool string `json:"tool"`
	// Path points into the definition, such as /parameters/properties/city.
	Path    string `json:"path"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	File    string `json:"file"`
	Line    int32  `json:"line,omitzero"`
	Column  int32  `json:"column,omitzero"`
	// Client names the MCP client that the finding is about, if any. Written is then the part of the definition at
	// Path, and Given what the model gets in its place.
	Client  string `json:"client,omitempty"`
	Written string `json:"written,omitempty"`
	Given   string `json:"given,omitempty"`
	// loss is the finding in a word or two, for the table of clients.
	loss string
}

// Size is what a definition adds to every request.
type Size struct {
	Tool   string `json:"tool"`
	Tokens int    `json:"tokens"`
}

// Result is what lint found.
type Result struct {
	Findings []Finding `json:"findings"`
	Tools    []Size    `json:"tools"`
	Clients  []Client  `json:"clients,omitempty"`
}

// addAs reports on a definition, at the nearest place to path that its file has.
func (l *linter) addAs(severity Severity, d *tool.Definition, rule, path, fix, message string) {
	l.addOn(d, Finding{Rule: rule, Severity: severity, Path: path, Message: message, Fix: fix})
}

func (l *linter) addOn(d *tool.Definition, f Finding) {
	if slices.ContainsFunc(switchedOff(d), func(v *jsonx.Value) bool { return v.Text == f.Rule }) {
		return
	}
	at := placeOf(d, f.Path)
	f.Tool = d.Name
	f.File = tool.OriginOf(d).File
	f.Line = at.Line
	f.Column = at.Column
	l.report(f)
}

func (l *linter) report(f Finding) {
	exempts := func(e exemption) bool { return e.rule == f.Rule && e.tools.Match(f.Tool) }
	if !slices.ContainsFunc(l.exemptions, exempts) {
		l.Findings = append(l.Findings, f)
	}
}

// LineOf returns the line of a part of a definition in its file, or 0.
func LineOf(d *tool.Definition, path string) int32 { return placeOf(d, path).Line }

func placeOf(d *tool.Definition, path string) jsonx.Position {
	origin := tool.OriginOf(d)
	root := origin.Source
	if inner, found := strings.CutPrefix(path, "/parameters"); found && origin.Parameters != nil {
		root = origin.Parameters
		path = inner
	}
	for root != nil && path != "" {
		wanted := root.At(path)
		path = path[:max(strings.LastIndex(path, "/"), 0)]
		// A member stands where its key does, which in YAML is a line above its value.
		for _, member := range root.At(path).Fields() {
			if member.Value == wanted {
				return member.Position
			}
		}
	}
	return cmp.Or(root, new(jsonx.Value)).Position
}

// Fails reports whether a finding is at least as severe as a threshold, which is a severity or "never".
func (r *Result) Fails(threshold string) (bool, error) {
	rank := slices.Index(severities, Severity(strings.ToLower(threshold)))
	if rank < 0 && threshold != "never" {
		return false, fmt.Errorf("--fail-on takes error, warning, info or never, not %q", threshold)
	}
	severeEnough := func(f Finding) bool { return slices.Index(severities, f.Severity) <= rank }
	return slices.ContainsFunc(r.Findings, severeEnough), nil
}
