// Package transcript tells a trial turn by turn, and finds the parts of its calls that are at fault.
package transcript

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Turn is one line of a conversation, after its opening.
type Turn struct {
	// Role is user, want, search, said, got, result or missed.
	Role, Text string
	// Step counts from 0. Last is set in the one where the trial ended or, of independent steps, in each with a fault.
	Step int
	Last bool
	// Marks holds the parts of Text that are at fault, in order and apart.
	Marks []Span
}

// transcript gathers a trial's turns.
type transcript struct {
	trial *runfile.Trial
	steps []runfile.Step
	turns []Turn
	// marks holds each call's, by its index.
	marks map[int][]Span
	// step is the one being told, or -1 before any.
	step int
}

// Of returns a trial's turns.
func Of(c *runfile.Case, t *runfile.Trial) []Turn {
	told := transcript{trial: t, steps: breakdown.Steps(c, t.Variant), step: -1}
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
	atFault := func(step int) bool {
		if !t.Independent || len(t.Faults) == 0 {
			return step == lastStep
		}
		return slices.ContainsFunc(t.Faults, func(f runfile.Fault) bool { return f.Step == step })
	}
	told.marks = marksOf(t, lastStep)
	for i, reply := range replies {
		told.open(reply.Step)
		told.addReply(i, reply, atFault(reply.Step))
	}
	for _, fault := range missed {
		told.open(lastStep)
		told.add("missed", missWords(fault))
	}
	for i := range told.turns {
		told.turns[i].Last = atFault(told.turns[i].Step)
	}
	return told.turns
}

func (s *transcript) add(role, text string, marks ...Span) {
	if text != "" {
		s.turns = append(s.turns, Turn{Role: role, Text: text, Step: s.step, Marks: marks})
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
	calls := 0
	for i, call := range s.trial.Calls {
		if call.Reply != index {
			continue
		}
		calls++
		s.add("got", written(call), s.marks[i]...)
		if call.Result != nil {
			s.add("result", *call.Result)
		}
	}
	// A reply with no call that another follows was a search.
	endsStep := index >= len(s.trial.Replies)-1 || s.trial.Replies[index+1].Step != reply.Step
	if calls == 0 && inLastStep && endsStep && s.trial.Status == runfile.Fail {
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

func written(call runfile.Call) string { return call.Name + "(" + call.Arguments + ")" }
