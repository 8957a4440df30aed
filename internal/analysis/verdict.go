package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/lexical"
)

// The statuses of a verdict. Incomplete wins over Failed.
const (
	Passed     = "pass"
	Failed     = "fail"
	Incomplete = "incomplete"
	// Measured is the status of a run that was held to no gate.
	Measured = "measured"
)

// Verdict is what a run comes to.
type Verdict struct {
	Status string `json:"status"`
	// Reasons holds a sentence for each thing that decided the status.
	Reasons []string `json:"reasons"`
	// Partial is set where trials or shards are missing.
	Partial bool `json:"partial"`
	// GateFailed is set where a floor or a baseline failed, rather than only the rule that every trial must pass.
	GateFailed bool `json:"gate_failed"`
}

// Floor is a floor, checked in one cell.
type Floor struct {
	Arm
	ToolCount int    `json:"tool_count"`
	Suite     string `json:"suite,omitempty"`
	Score     string `json:"score"`
	Tag       string `json:"tag,omitempty"`
	// Floor is the rate wanted, and Rate the one reached, or nil if the score applied to no trial.
	Floor float64  `json:"floor"`
	Rate  *float64 `json:"rate"`
	Held  bool     `json:"held"`
}

// Scope words what the floor is over.
func (f Floor) Scope() string {
	scope := f.Score
	if f.Tag != "" {
		scope += " for the tag " + f.Tag
	}
	if f.Suite != "" {
		scope += " in " + f.Suite
	}
	return scope
}

// Percent writes a rate for people.
func Percent(rate float64) string {
	if rate < 1 {
		rate = min(rate, 0.999) // never rounded up to a perfect score
	}
	return fmt.Sprintf("%.1f%%", 100*rate)
}

func (s *Summary) judge(options Options) {
	minPass := cmp.Or(options.MinPass, s.Header.MinPass)
	s.checkFloors(minPass)
	if options.OneShard && len(s.Floors) > 0 || options.OneShard && options.Baseline != nil {
		s.Floors = nil
		s.note("This is shard %d/%d. Floors and the baseline apply after merging: give every shard's run file to `tooltrial report`, with --baseline if there is one.", s.Header.Shard.Index, s.Header.Shard.Of)
	}
	var failures, held []string
	for _, f := range s.Floors {
		if reached := "applies to no trial"; !f.Held {
			if f.Rate != nil {
				reached = "is " + Percent(*f.Rate)
			}
			failures = append(failures, fmt.Sprintf("%s, %d tools: %s %s, below the floor of %s", f.Arm, f.ToolCount, f.Scope(), reached, Percent(f.Floor)))
		}
	}
	if len(s.Floors) > 0 {
		held = append(held, "every floor holds")
	}
	if s.Baseline != nil {
		failed, passed := s.Baseline.reasons()
		failures, held = append(failures, failed...), append(held, passed...)
	}
	v := Verdict{Status: Passed, GateFailed: len(failures) > 0}
	trials, fails, ungated, ungatedFails := s.countTrials(func(c *runfile.Case) bool {
		return !s.Header.Sweep && minPass == nil && options.Baseline == nil && !s.Header.AwaitsBaseline && !s.hasFloor(c)
	})
	if ungatedFails > 0 {
		failures = append(failures, fmt.Sprintf("%d of %s failed", fails, lexical.Count(trials, "trial")))
	}
	v.Reasons = s.run.Gaps(options.OneShard)
	if options.Baseline != nil {
		for _, gap := range options.Baseline.Gaps(false) {
			v.Reasons = append(v.Reasons, "the baseline is "+gap)
		}
	}
	v.Partial = len(v.Reasons) > 0
	if s.Header.AwaitsBaseline && options.Baseline == nil {
		v.Reasons = append(v.Reasons, "the shards were given a baseline, which applies only after merging; give --baseline here too")
	}
	switch v.Reasons = append(v.Reasons, s.errorReasons()...); {
	case len(v.Reasons) > 0:
		v.Status, v.Reasons = Incomplete, append(v.Reasons, failures...)
	case len(failures) > 0:
		v.Status, v.Reasons = Failed, failures
	default:
		v.Reasons = append([]string{fmt.Sprintf("%d of %s passed", trials-fails, lexical.Count(trials, "trial"))}, held...)
		if ungated == 0 && len(held) == 0 {
			v.Status = Measured
		}
	}
	s.Verdict = v
}

// countTrials counts the trials that have a verdict, and those among them that must each pass.
func (s *Summary) countTrials(mustPass func(*runfile.Case) bool) (trials, fails, strict, strictFails int) {
	for _, c := range s.Cells {
		for each, in := range c.source.strata {
			t := in.scores[0].wide()
			trials, fails = trials+t.Repeats, fails+t.Repeats-t.Passes
			if mustPass(each) {
				strict, strictFails = strict+t.Repeats, strictFails+t.Repeats-t.Passes
			}
		}
	}
	return trials, fails, strict, strictFails
}

// Errors is the number of trials with no verdict, besides those at a count that was refused for its size.
func (r *Run) Errors() (errors int) {
	for _, a := range r.arms {
		for _, c := range a.cells {
			if errors += c.errors; r.refused(a, c) {
				errors -= c.tooLarge
			}
		}
	}
	return errors
}

func (s *Summary) errorReasons() []string {
	errors, kinds := s.run.Errors(), map[string]int{}
	if errors == 0 {
		return nil
	}
	for _, a := range s.run.arms {
		for kind, n := range a.errorKinds {
			kinds[kind] += n
		}
	}
	return []string{fmt.Sprintf("%s ended in an error, not a verdict (%s)", lexical.Count(errors, "trial"), ListCounts(counts(kinds), 5))}
}

// hasFloor reports whether a floor of its suite covers a case, which then need not pass every time.
func (s *Summary) hasFloor(c *runfile.Case) bool {
	return slices.ContainsFunc(s.Header.Suites, func(suite runfile.Suite) bool {
		return suite.Name == c.Suite && slices.ContainsFunc(suite.Require, func(f runfile.Floor) bool { return f.Tag == "" || slices.Contains(c.Tags, f.Tag) })
	})
}

func (s *Summary) checkFloors(minPass *float64) {
	for _, c := range s.Cells {
		if minPass != nil {
			s.checkFloor(c, "", runfile.Floor{Score: ScoreNames[0], Rate: *minPass})
		}
		for _, suite := range s.Header.Suites {
			for _, floor := range suite.Require {
				s.checkFloor(c, suite.Name, floor)
			}
		}
	}
}

func (s *Summary) checkFloor(c Cell, suite string, floor runfile.Floor) {
	within := func(each *runfile.Case) bool {
		return (suite == "" || each.Suite == suite) && (floor.Tag == "" || slices.Contains(each.Tags, floor.Tag))
	}
	pass, score := s.rate(c.source, 0, within), slices.Index(ScoreNames[:], floor.Score)
	if pass == nil || score < 0 {
		return
	}
	f := Floor{Arm: c.Arm, ToolCount: c.ToolCount, Suite: suite, Score: floor.Score, Tag: floor.Tag, Floor: floor.Rate}
	if rate := s.rate(c.source, score, within); rate != nil {
		f.Rate, f.Held = &rate.Rate, rate.Rate >= floor.Rate-1e-9
	} else {
		// A model that never calls has no wrong arguments, and must not pass for that.
		f.Held = pass.Rate == 1 || floor.Rate == 0
	}
	s.Floors = append(s.Floors, f)
}
