package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// This file is for the cases whose steps were asked from a logged history.

// Turns counts the logged turns that have the finding, in any repeat.
func (f *Finding) Turns() int {
	type turn struct {
		*runfile.Case
		step int
	}
	seen := map[turn]bool{}
	for _, row := range f.Rows {
		for _, d := range row.Differences {
			seen[turn{row.Case, d.Step}] = true
		}
	}
	return len(seen)
}

// Called names the tools at fault, which are several where the finding has no one Tool.
func (f *Finding) Called() []string {
	var names []string
	for _, row := range f.Rows {
		names = append(names, phrase.Clip(row.Reason.Tool, 128))
		for _, d := range row.Differences {
			names = append(names, phrase.Clip(d.Tool, 128))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Where says in which conversation and turns a row has its differences, or is "".
func Where(row summary.Row) string {
	var turns []string
	for _, d := range row.Differences {
		turns = append(turns, strconv.Itoa(d.Step+1))
	}
	turns = slices.Compact(turns)
	var parts []string
	if row.Case.Conversation != "" {
		parts = append(parts, "conversation "+phrase.Clip(row.Case.Conversation, 80))
	}
	if len(turns) == 1 {
		parts = append(parts, "turn "+turns[0])
	} else if len(turns) > 1 {
		parts = append(parts, "turns "+phrase.Some(turns, 6))
	}
	return strings.Join(parts, ", ")
}

var plainInYAML = lazy.Regexp(`^[A-Za-z_/][\w/.-]*$`)

// Acceptance returns the line of a suite that accepts all of the finding's kind, or "".
func (f *Finding) Acceptance() string {
	kind := runfile.FaultKind(f.Kind)
	if kind.IsLookup() {
		kind = runfile.ExtraLookup
	}
	switch {
	case f.Turns() == 0:
		return ""
	case kind == runfile.SerialCalls:
		return "serial: true"
	case !slices.Contains(runfile.Allowable, kind):
		return ""
	}
	entry := "kind: " + string(kind)
	for _, field := range [][2]string{{"tool", f.Tool.Name}, {"path", f.Path}} {
		if key, value := field[0], field[1]; plainInYAML().MatchString(value) {
			entry += ", " + key + ": " + value
		} else if value != "" {
			entry += ", " + key + ": " + jsonx.Quote(value)
		}
	}
	return "allow: [{" + entry + "}]"
}

// MadeTheLog reports whether an arm is the model that the cases were logged from, with the suite's own tools.
func MadeTheLog(s *summary.Summary, arm tally.Arm) bool {
	i := slices.IndexFunc(s.Header.Models, func(m runfile.Model) bool { return m.Name == arm.Model })
	isIts := func(name string) bool { return name == arm.Model || i >= 0 && name == s.Header.Models[i].ID }
	return arm.Variant == runfile.BaseVariant && slices.ContainsFunc(loggers(s), isIts)
}

func loggers(s *summary.Summary) []string {
	var names []string
	for _, c := range s.Cases {
		if c.LoggedBy != "" && !slices.Contains(names, c.LoggedBy) {
			names = append(names, c.LoggedBy)
		}
	}
	return names
}

// answerSessions says how often each model differs from the log, and whether the log's own model was asked.
func (d *Document) answerSessions(s *summary.Summary) {
	if len(loggers(s)) == 0 || s.Run.Imported {
		return
	}
	differs := false
	askedOld := false
	for _, b := range s.Breakdowns {
		if b.Steps.Logged == 0 {
			continue
		}
		who := b.Arm.String()
		if MadeTheLog(s, b.Arm) {
			askedOld = true
			who += ", which made the log,"
		}
		differs = differs || b.Steps.Differing > 0
		turns := phrase.Count(b.Steps.Logged, "turn")
		if b.Steps.Allowed > 0 {
			turns += ", besides what the suite allows"
		}
		d.say("%s differs from the log in %d of %s.", who, b.Steps.Differing, turns)
	}
	if differs && !askedOld && s.Baseline == nil {
		old := phrase.Clip(loggers(s)[0], 128)
		d.qualify("Any model differs from its own log now and then. If %s can still be asked, add --model %s "+
			"to see how often.", old, old)
	}
}
