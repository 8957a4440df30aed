package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// worseArms returns those that a gate's test found worse than its base side.
func worseArms(s *summary.Summary) []wording.Comparison {
	isNotWorse := func(c wording.Comparison) bool { return c.Outcome != compare.Worse }
	return slices.DeleteFunc(slices.Clone(s.BaselineComparisons()), isNotWorse)
}

func (d *Document) answerGate(s *summary.Summary) {
	b := s.Baseline
	isStored := func(reason gate.Reason) bool { _, is := reason.(gate.Stored); return is }
	switch {
	case b == nil && slices.ContainsFunc(s.Verdict.Failures, isStored):
		d.say("This run failed the comparison with its baseline.")
	case b == nil && slices.ContainsFunc(s.Verdict.Held, isStored):
		d.say("This run passed the comparison with its baseline.")
	case b == nil:
	case b.Regression:
		d.answerWorse(s)
		d.answerRules(s)
	case s.Run.Unasked():
		d.say("Nothing that the model gets has changed since %s, so there was nothing to test.", b.Name())
	default:
		d.answerHeld(s)
	}
	if b != nil && len(b.Accepted) > 0 {
		d.say("The comparison leaves out %s whose loss the suite accepts.", phrase.Count(len(b.Accepted), "case"))
	}
}

func (d *Document) answerWorse(s *summary.Summary) {
	var arms, broken []string
	for _, c := range worseArms(s) {
		arms = append(arms, ArmName(s, c.New))
		broken = append(broken, compare.Labels(compare.Certain(c.Broke))...)
	}
	if len(arms) == 0 {
		return
	}
	sentence := "This change is worse than " + s.Baseline.Name()
	if len(s.Breakdowns) > 1 {
		sentence += " under " + wording.And(arms)
	}
	if broken = slices.Compact(slices.Sorted(slices.Values(broken))); len(broken) > 0 {
		sentence += fmt.Sprintf(": %s broke (%s)", phrase.Count(len(broken), "case"), phrase.Some(broken, 3))
		d.qualify("A case counts as broken only once it has failed so often that chance is ruled out.")
	}
	d.say("%s.", sentence)
	if len(d.Edits) > 0 {
		d.say("Mend or undo the edit.")
	}
}

// answerRules says what fails a gate without its test.
func (d *Document) answerRules(s *summary.Summary) {
	var failing []string
	for _, reason := range s.Gate.Baseline.Failures {
		switch reason := reason.(type) {
		case gate.NewCasesFail:
			for _, c := range reason.Cases {
				failing = append(failing, c.Label)
			}
		case gate.NewlyRefused:
			d.say("The server refuses %d tools for %s.", reason.ToolCount, reason.Arm)
		}
	}
	if failing = slices.Compact(slices.Sorted(slices.Values(failing))); len(failing) > 0 {
		d.say("The model fails %s (%s).", phrase.Count(len(failing), "new or edited case"), phrase.Some(failing, 3))
	}
	if len(d.Answer) == 0 {
		d.say("This change fails the comparison with %s.", s.Baseline.Name())
	}
}

func (d *Document) answerHeld(s *summary.Summary) {
	name := s.Baseline.Name()
	isNotBetter := func(c wording.Comparison) bool { return c.Outcome != compare.Better }
	switch all := s.Baseline.Comparisons; {
	case len(all) > 0 && !slices.ContainsFunc(all, isNotBetter):
		d.say("This change is better than %s.", name)
	case s.Decision == compare.Holds || s.Decision == compare.Better:
		d.say("This change passes the comparison with %s.", name)
		d.qualify("On the cases compared, a loss of %.3g points of accuracy or more is ruled out. "+
			"A smaller one may go unseen.", 100*s.Header.Auto.Margin)
	default:
		d.say("No drop since %s was detected.", name)
		d.qualify("A drop since %s is not ruled out. With --repeat auto, it asks until it is, or is shown.", name)
		return
	}
	switch {
	case s.Header.Selects():
		d.say("It was tested only on a selection of %s.", phrase.Count(len(s.Cases), "case"))
	case s.Verdict.Status == gate.Passed && len(d.harmful()) == 0 && !usesMock(s):
		d.say("You can merge it.")
	}
}

// missedFloors are in the order of the verdict.
func missedFloors(s *summary.Summary) (missed []gate.Floor) {
	for _, reason := range s.Verdict.Failures {
		if floor, isFloor := reason.(gate.Floor); isFloor {
			missed = append(missed, floor)
		}
	}
	return missed
}

func (d *Document) answerFloors(s *summary.Summary) {
	missed := missedFloors(s)
	if len(missed) == 0 {
		return
	}
	f := missed[0]
	subject := "The " + f.Score + " rate" + strings.TrimPrefix(wording.Scope(f), f.Score)
	if len(s.Breakdowns) > 1 {
		subject += " under " + ArmName(s, f.Arm)
	}
	if s.Header.Sweep {
		subject += " with " + phrase.Count(f.ToolCount, "tool")
	}
	floor := wording.Percent(f.Floor)
	switch {
	case f.Refused:
		d.say("%s cannot reach its floor of %s, as the server refused so many.", subject, floor)
	case f.Rate == nil:
		d.say("%s has a floor of %s, and applies to no trial.", subject, floor)
	default:
		d.say("%s is %s, below its floor of %s.", subject, wording.Percent(*f.Rate), floor)
	}
	if len(missed) > 1 {
		d.say("The verdict lists %s.", phrase.Count(len(missed)-1, "other shortfall"))
	}
}
