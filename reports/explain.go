package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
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
		replies = make([]runfile.Reply, 1) // the calls still need a reply to belong to
	}
	var turns []turn
	for i, reply := range replies {
		last := reply.Step == replies[len(replies)-1].Step
		add := func(role, text string, marks ...string) {
			if text != "" {
				turns = append(turns, turn{Role: role, Text: text, Step: reply.Step, Last: last, Marks: marks})
			}
		}
		opensStep := i == 0 || reply.Step != replies[i-1].Step
		if opensStep && reply.Step >= 0 && reply.Step < len(c.Steps) {
			add("user", c.Steps[reply.Step].User)
			add("want", c.Steps[reply.Step].Want)
		}
		add("said", reply.Text)
		calls := callsIn(t, i)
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

func callsIn(t *runfile.Trial, reply int) []runfile.Call {
	return slices.DeleteFunc(slices.Clone(t.Calls), func(call runfile.Call) bool { return call.Reply != reply })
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
