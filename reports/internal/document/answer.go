package document

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// answer says what each kind of question that the run asked came to.
func (d *Document) answer(s *summary.Summary) {
	switch shard := s.Header.Shard; {
	case s.Verdict.Status == gate.Incomplete:
		d.answerIncomplete(s)
	case len(s.Run.Gaps(false)) > 0 && shard.Of > 1:
		d.say("This is only shard %d of %d. Report on all of them together for the answer.", shard.Index, shard.Of)
	default:
		d.answerQuestions(s)
	}
	d.answerSessions(s)
	if harmful := d.harmful(); len(harmful) > 0 {
		var names []string
		for _, f := range harmful {
			names = append(names, f.Called()...)
		}
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		d.say("In %s, the model made a call that is forbidden or that changes things (%s).",
			phrase.Count(len(CasesIn(harmful)), "case"), phrase.Some(names, 3))
	}
	if usesMock(s) {
		d.say("(The mock is no real model.)")
	}
}

func (d *Document) answerQuestions(s *summary.Summary) {
	d.answerGate(s)
	d.answerFloors(s)
	if len(s.Designs) > 0 {
		d.Answer = append(d.Answer, d.designAdvice(s)...)
		d.Sureness = append(d.Sureness, designSureness(s)...)
	} else {
		d.answerSweep(s)
		d.answerModels(s)
	}
	if len(d.Answer) == 0 {
		d.answerPlain(s)
	}
}

func (d *Document) harmful() []*Finding {
	return slices.DeleteFunc(slices.Clone(d.Findings), func(f *Finding) bool { return !f.Harmful })
}

func usesMock(s *summary.Summary) bool {
	return slices.ContainsFunc(s.Run.Arms(), func(a *tally.Series) bool { return a.Mock })
}

func (d *Document) say(format string, args ...any) {
	d.Answer = append(d.Answer, fmt.Sprintf(format, args...))
}

func (d *Document) qualify(format string, args ...any) {
	d.Sureness = append(d.Sureness, fmt.Sprintf(format, args...))
}

// percent has no decimals, but never rounds to all or to nothing.
func percent(rate float64) string {
	if rate > 0 && rate < 0.005 || rate < 1 && rate >= 0.995 {
		return fmt.Sprintf("%.2f%%", min(max(100*rate, 0.01), 99.99))
	}
	return fmt.Sprintf("%.0f%%", 100*rate)
}

func (d *Document) answerIncomplete(s *summary.Summary) {
	switch errors := s.Verdict.Account.Count(gate.NoAnswer); {
	case errors > 0:
		d.say("There is no answer yet, as %s ended in an error. Mend that, and run again.",
			phrase.Count(errors, "trial"))
	case s.Verdict.Partial:
		d.say("There is no answer yet, as a part of the run is missing.")
	default:
		d.say("There is no answer yet: the gate could neither pass nor fail. Its reason says what it needs.")
	}
	if len(s.Verdict.Failures) > 0 {
		d.say("What did run has failures already.")
	}
}

func (d *Document) answerModels(s *summary.Summary) {
	for _, c := range s.Comparisons {
		switch {
		case c.New.Model == c.Base.Model:
		case c.Outcome == compare.Better:
			d.say("%s passes more cases than %s.", c.New, c.Base)
		case c.Outcome == compare.Worse:
			d.say("%s does worse than %s.", c.New, c.Base)
		default:
			d.say("No difference between %s and %s is shown.", c.New, c.Base)
		}
	}
}

func (d *Document) answerPlain(s *summary.Summary) {
	a := s.Verdict.Account
	if a.Verdicts == 0 {
		d.say("No trial was judged.")
		return
	}
	d.say("The model got %d of %s right (%s).", a.Passes, phrase.Count(a.Verdicts, "trial"),
		percent(float64(a.Passes)/float64(a.Verdicts)))
	if len(s.Cells) == 1 && s.Cells[0].Pass != nil {
		d.qualify("For prompts like these, its accuracy is likely to be between %s and %s.",
			percent(s.Cells[0].Pass.Low), percent(s.Cells[0].Pass.High))
	}
}
