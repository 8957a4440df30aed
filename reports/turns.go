package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// turn is one line of a conversation, after its opening.
type turn struct {
	// Role is user, want, search, said, got, result or missed.
	Role string `json:"role"`
	Text string `json:"text"`
	Step int    `json:"-"`
	// Last is set in the step where the trial ended.
	Last bool `json:"-"`
	// Marks holds the parts of Text that are at fault.
	Marks []string `json:"marks,omitempty"`
}

// stepsOf returns what a case wants under the trial's variant.
func stepsOf(c *runfile.Case, t *runfile.Trial) []runfile.Step {
	if steps, changed := c.StepsByVariant[t.Variant]; changed {
		return steps
	}
	return c.Steps
}

// transcript gathers a trial's turns.
type transcript struct {
	trial *runfile.Trial
	steps []runfile.Step
	turns []turn
	// step is the one being told, or -1 before any.
	step int
}

func turnsOf(c *runfile.Case, t *runfile.Trial) []turn {
	told := transcript{trial: t, steps: stepsOf(c, t), step: -1}
	missed := slices.DeleteFunc(slices.Clone(t.Faults), func(f runfile.Fault) bool {
		return f.Kind != runfile.NotRetrieved
	})
	replies := t.Replies
	neverAsked := len(missed) > 0 && len(t.Calls) == 0
	if len(replies) == 0 && t.Status != runfile.Error && !neverAsked {
		replies = make([]runfile.Reply, 1) // the calls still need a reply to belong to
	}
	lastStep := 0
	for _, reply := range replies {
		lastStep = reply.Step
	}
	for _, fault := range missed {
		lastStep = max(lastStep, fault.Step)
	}
	for i, reply := range replies {
		told.open(reply.Step)
		told.addReply(i, reply, reply.Step == lastStep)
	}
	for _, fault := range missed {
		told.open(lastStep)
		told.add("missed", missWords(fault))
	}
	for i := range told.turns {
		told.turns[i].Last = told.turns[i].Step == lastStep
	}
	return told.turns
}

func (s *transcript) add(role, text string, marks ...string) {
	if text != "" {
		s.turns = append(s.turns, turn{Role: role, Text: text, Step: s.step, Marks: marks})
	}
}

// open tells what a step asks for and what its searches found, unless it is open already.
func (s *transcript) open(step int) {
	if step == s.step {
		return
	}
	s.step = step
	if step >= 0 && step < len(s.steps) {
		s.add("user", s.steps[step].User)
		s.add("want", s.steps[step].Want)
	}
	for _, search := range s.trial.Searches {
		if search.Step == step {
			found := cmp.Or(phrase.Some(search.Found, 20), "nothing")
			s.add("search", fmt.Sprintf(`"%s" found %s`, phrase.Clip(search.Query, 120), found))
		}
	}
}

func (s *transcript) addReply(index int, reply runfile.Reply, inLastStep bool) {
	s.add("said", reply.Text)
	calls := callsIn(s.trial, index)
	for _, call := range calls {
		var marks []string
		if inLastStep {
			marks = marksOf(call, s.trial.Faults)
		}
		s.add("got", call.Name+"("+call.Arguments+")", marks...)
		if call.Result != nil {
			s.add("result", *call.Result)
		}
	}
	// A reply with no call that another follows was a search.
	endsTrial := index >= len(s.trial.Replies)-1
	if len(calls) == 0 && inLastStep && endsTrial && s.trial.Status == runfile.Fail {
		s.add("got", "no call")
	}
}

func missWords(fault runfile.Fault) string {
	switch {
	case fault.Tool == "":
		return ""
	case fault.Rank == 0:
		return fault.Tool + ", with no known rank"
	}
	return fmt.Sprintf("%s, at rank %d", fault.Tool, fault.Rank)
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
