package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Explain words a trial as a test failure does: the prompt, what was wanted,
// what came and each fault. c may be nil, and only what the trial holds is then shown.
func Explain(c *runfile.Case, t *runfile.Trial) string {
	c = cmp.Or(c, &runfile.Case{})
	var text strings.Builder
	line := func(label, content string) {
		if content != "" {
			fmt.Fprintf(&text, "  %-7s %s\n", label, phrase.Printable(phrase.Clip(content, 600)))
		}
	}
	line("prompt", c.Prompt)
	last := 0
	for _, turn := range turnsOf(c, t) {
		if turn.Role != "want" || turn.Last {
			line(turn.Role, turn.Text)
		}
		last = turn.Step
	}
	for _, fault := range t.Faults {
		where := ""
		if len(c.Steps) > 1 {
			where = fmt.Sprintf(" in step %d", last+1)
		}
		line("fault", string(fault.Kind)+where+": "+fault.Message)
	}
	if t.Error != nil {
		line("error", t.Error.Kind+": "+t.Error.Message)
	}
	return text.String()
}

// turn is one line of a conversation, after its opening.
type turn struct {
	// Role is user, want, said, got or result.
	Role string `json:"role"`
	Text string `json:"text"`
	Step int    `json:"-"`
	// Last is set in the step where the trial ended.
	Last bool `json:"-"`
	// Marks holds the parts of Text that are at fault.
	Marks []string `json:"marks,omitempty"`
}

func turnsOf(c *runfile.Case, t *runfile.Trial) []turn {
	replies := t.Replies
	if len(replies) == 0 && t.Status != runfile.Error {
		replies = make([]runfile.Reply, 1)
	}
	var turns []turn
	for i, reply := range replies {
		last := reply.Step == replies[len(replies)-1].Step
		add := func(role, text string, marks ...string) {
			if text != "" {
				turns = append(turns, turn{role, text, reply.Step, last, marks})
			}
		}
		if (i == 0 || reply.Step != replies[i-1].Step) && reply.Step >= 0 && reply.Step < len(c.Steps) {
			add("user", c.Steps[reply.Step].User)
			add("want", c.Steps[reply.Step].Want)
		}
		add("said", reply.Text)
		calls := slices.DeleteFunc(slices.Clone(t.Calls), func(call runfile.Call) bool { return call.Reply != i })
		for _, call := range calls {
			var marks []string
			if last {
				marks = marksOf(call, t.Faults)
			}
			add("got", call.Name+"("+call.Arguments+")", marks...)
			if call.Result != nil {
				add("result", *call.Result)
			}
		}
		if len(calls) == 0 && last && t.Status == runfile.Fail {
			add("got", "no call")
		}
	}
	return turns
}

// marksOf returns the parts of a call that faults point at: an argument's value or key, or else the name.
func marksOf(call runfile.Call, faults []runfile.Fault) []string {
	var marks []string
	for _, fault := range faults {
		key := `"` + fault.Path[strings.LastIndex(fault.Path, "/")+1:] + `"`
		switch {
		case fault.Tool != call.Name || fault.Kind == runfile.MissingCall:
		case fault.Kind == runfile.MalformedJSON:
			marks = append(marks, call.Arguments)
		case fault.Path == "":
			marks = append(marks, call.Name)
		case strings.Contains(call.Arguments, fault.Got):
			marks = append(marks, key, fault.Got)
		case strings.Contains(call.Arguments, key):
			marks = append(marks, key)
		}
	}
	return marks
}

// heading names a row and says how it went.
func (r *Report) heading(row analysis.Row) string {
	parts := []string{strings.ToUpper(string(row.Status())) + " " + row.Case.Suite + "/" + row.Case.ID, row.Cell.Arm.String(), r.countOf(row)}
	if repeats := row.Scores[0].Repeats + row.Errors; repeats > 1 {
		parts = append(parts, fmt.Sprintf("%d of %d repeats", cmp.Or(row.Fails(), row.Errors), repeats))
	}
	if row.Case.Line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", row.Case.File, row.Case.Line))
	}
	return phrase.Printable(strings.Join(parts, " · "))
}

func (r *Report) countOf(row analysis.Row) string {
	if row.Cell.AllTools && row.Sample != nil {
		return phrase.Count(row.Sample.ToolCount, "tool")
	}
	return phrase.Count(row.Cell.ToolCount, "tool")
}

// explain is Explain with the command that reruns the row.
func (r *Report) explain(row analysis.Row) string {
	t := row.Sample
	if t == nil && row.Status() == runfile.Error {
		t = &runfile.Trial{Status: runfile.Error, Error: &runfile.Problem{Kind: row.Reason.Kind, Message: row.Reason.Message}}
	} else if t == nil {
		t = &runfile.Trial{Status: runfile.Error, Faults: []runfile.Fault{{Kind: runfile.FaultKind(row.Reason.Kind), Message: row.Reason.Message}}}
	}
	text := Explain(row.Case, t)
	if command := r.rerun(row); command != "" {
		text += "  rerun   " + command + "\n"
	}
	return text
}

func (r *Report) rerun(row analysis.Row) string {
	h := r.summary.Header
	suite := slices.IndexFunc(h.Suites, func(s runfile.Suite) bool { return s.Name == row.Case.Suite })
	if len(h.Command) < 2 || suite < 0 {
		return ""
	}
	words := slices.Concat(h.Command[:2], []string{h.Suites[suite].File, "--case", row.Case.ID, "--model", row.Cell.Model})
	if h.Sweep {
		words = append(words, "--counts", strings.TrimSuffix(r.countLabel(row.Cell), "*"))
	}
	if h.Repeat > 1 {
		words = append(words, "--repeat", strconv.Itoa(h.Repeat))
	}
	if h.Seed != 1 {
		words = append(words, "--seed", strconv.FormatInt(h.Seed, 10))
	}
	return phrase.Printable(shellquote.Join(append(words, h.Command[2:]...)...))
}

// failures returns up to limit rows to explain, one for each case, and the number of cases left.
// Errors come first, then the cases that broke since the baseline.
func (r *Report) failures(limit int) (shown []analysis.Row, left int) {
	broke := map[string]bool{}
	if b := r.summary.Baseline; b != nil {
		for _, c := range b.Comparisons {
			for _, change := range c.Broke {
				broke[change.Case] = true
			}
		}
	}
	var byUrgency [3][]analysis.Row
	var previous *runfile.Case
	for row := range r.summary.Rows() {
		if row.Status() == runfile.Pass || row.Cell.Refused || row.Case == previous && !r.options.Verbose {
			continue
		}
		urgency := 2
		if row.Status() == runfile.Error {
			urgency = 0
		} else if broke[r.summary.Label(row.Case)] {
			urgency = 1
		}
		// One outage gives many cases the same error, which is shown once.
		repeated := urgency == 0 && !r.options.Verbose && slices.ContainsFunc(byUrgency[0], func(other analysis.Row) bool { return other.Reason == row.Reason })
		if previous, left = row.Case, left+1; len(byUrgency[urgency]) < limit && !repeated {
			byUrgency[urgency] = append(byUrgency[urgency], row)
		}
	}
	shown = slices.Concat(byUrgency[:]...)
	shown = shown[:min(len(shown), limit)]
	return shown, left - len(shown)
}
