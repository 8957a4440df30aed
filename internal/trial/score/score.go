// Package score judges a model's replies against one step of a case. It is a
// pure function, whose result does not depend on the order of calls or expectations
// unless the step is ordered.
//
// It may assume that the step has loaded, that there is at least one reply, and that each is a model's answer, with
// what the server did to it already repaired. Calls are checked alone in validate.go, and against what was expected in
// compare.go and pair.go; the text is checked in reply.go and content.go.
package score

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Verdict is the judgement of a step. It passes if it has no faults.
type Verdict struct {
	runfile.Scores
	Faults []runfile.Fault
	// Expected names the tool of each call in the alternative that was scored.
	Expected []string
	// Again is set where nothing is wrong yet, and the model is to be answered and asked once more.
	Again bool
}

type judge struct {
	*suites.Step
	meaning   match.Judge
	offered   []*tool.Definition
	replies   []*wire.Reply
	calls     []call
	faults    []runfile.Fault
	undecided error
}

// Step judges the replies that a step has had so far. An error means that a check could not be decided.
func Step(step *suites.Step, offered []*tool.Definition, replies []*wire.Reply) (Verdict, error) {
	return StepWith(nil, step, offered, replies)
}

// StepWith is Step with a judge of what texts mean, which may be nil.
func StepWith(
	meaning match.Judge, step *suites.Step, offered []*tool.Definition, replies []*wire.Reply,
) (Verdict, error) {
	j := &judge{Step: step, meaning: meaning, offered: offered, replies: replies}
	last := replies[len(replies)-1]
	j.readCalls()
	valid := j.validate()
	if last.Rejected != "" {
		valid = new(false)
	}
	j.checkReply(last)
	best, unfinished := j.bestAlternative()
	verdict := Verdict{Scores: best.Scores, Expected: best.expected}
	verdict.Valid = valid

	underWay := j.underWay(last, unfinished)
	switch {
	case underWay && len(replies) < step.MaxRounds:
		verdict.Again = true
		return verdict, j.undecided
	case underWay:
		j.add(tooManyRounds(len(replies)))
	case unfinished && len(j.calls) == 1 && len(best.expected) > 1 && !j.serial():
		j.add(serialCalls(len(best.expected)))
	}
	if last.Truncated && len(last.Calls) == 0 && len(best.faults) > 0 {
		j.truncated()
	}
	j.checkContent(last)
	verdict.Faults = slices.Concat(j.faults, best.faults)
	return verdict, j.undecided
}

// underWay reports whether the model waits for results with nothing wrong so far: it has called only ignored tools,
// or some of the calls that it may make in turn.
func (j *judge) underWay(last *wire.Reply, unfinished bool) bool {
	if len(j.faults) > 0 || !last.Waits() {
		return false
	}
	return !j.lastReplyCounts() || unfinished && j.serial()
}

func (j *judge) add(fault runfile.Fault) {
	if !slices.Contains(j.faults, fault) {
		j.faults = append(j.faults, fault)
	}
}

func (j *judge) parallelOff() bool { return j.ParallelToolCalls != nil && !*j.ParallelToolCalls }

func (j *judge) serial() bool { return j.Serial || j.parallelOff() }
