package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// The rules that can hold a trial to passing. docs/ci.md has a row for each.
const (
	AllMustPass = "all_must_pass"
	ByFloor     = "floor"
	ByBaseline  = "baseline"
	AsNewCase   = "new_case"
)

// The reasons for which no rule holds a trial.
const (
	NoAnswer     = "error"
	Missing      = "missing"
	RefusedCount = "refused_count"
	OtherShards  = "awaits_merge"
	NoGate       = "no_gate"
	NotChecked   = "not_checked"
	AcceptedLoss = "accepted"
)

var ruleNames = map[string]string{
	AllMustPass: "the rule that all must pass",
	ByFloor:     "a floor",
	ByBaseline:  "the baseline",
	AsNewCase:   "the rule for new cases",
}

// excuses completes "12 trials". Errors and missing trials have sentences of their own.
var excuses = map[string]string{
	RefusedCount: "that the server refused for their size",
	OtherShards:  "whose gate applies after the shards are merged",
	NoGate:       "with no gate on passing",
	NotChecked:   "whose gate failed in the run (--check exits as the run did)",
	AcceptedLoss: "whose loss the suite accepts",
}

// Account says what a verdict covers. Its shares add up to Planned.
type Account struct {
	Planned int `json:"planned"`
	// Held has a share for each rule: all_must_pass, floor, baseline and new_case.
	// A trial under both a floor and a baseline counts for the latter.
	Held []Share `json:"held"`
	// NotJudged has a share for each reason: error, missing, refused_count, awaits_merge, no_gate, not_checked and
	// accepted.
	NotJudged []Share `json:"not_judged"`
}

// Share is the number of trials under one rule, or left out for one reason.
type Share struct {
	Name   string `json:"name"`
	Trials int    `json:"trials"`
}

func listShares(shares []Share) string {
	texts := make([]string, len(shares))
	for i, share := range shares {
		texts[i] = fmt.Sprintf("%s (%s)", ruleNames[share.Name], phrase.Count(share.Trials, "trial"))
	}
	return strings.Join(texts, ", ")
}

// gate holds a summarized run to its rules.
type gate struct {
	*Summary
	options Options
	minPass *float64
}

func (s *Summary) judge(options Options) {
	g := &gate{Summary: s, options: options, minPass: cmp.Or(options.MinPass, s.Header.MinPass)}
	if !options.OneShard {
		s.Floors = g.checkFloors()
	} else if len(g.floors()) > 0 || options.Baseline != nil {
		s.note("This is shard %d/%d. Floors and the baseline apply after merging: give every shard's run file to "+
			"`tooltrial report`, with --baseline if there is one.", s.Header.Shard.Index, s.Header.Shard.Of)
	}
	s.Verdict = g.verdict()
}

// notedBaseline returns what the baseline came to when the run was made, where that is to be held against it.
func (g *gate) notedBaseline() *runfile.BaselineOutcome {
	noted := g.run.baselineOutcome()
	if g.options.Baseline != nil || noted == nil || noted.Regression && g.options.Unchecked {
		return nil
	}
	return noted
}

// leavesRevisionUnchecked reports whether the run failed against its own revision, and is only to be shown.
func (g *gate) leavesRevisionUnchecked() bool {
	return g.options.Unchecked && g.Baseline != nil && g.Baseline.Ref != "" && g.Baseline.Regression
}

// ruleFor returns the rule that holds one case in one cell to passing, or else why none does.
// A floor on another score is checked as well, and never takes the place of one of these.
func (g *gate) ruleFor(c *runfile.Case, in *stratum) string {
	floor, floored := g.passFloor(c)
	switch {
	case g.leavesRevisionUnchecked():
		return NotChecked
	case g.Baseline != nil && g.Baseline.twins.accepts(c):
		return AcceptedLoss
	case g.Baseline != nil && g.Baseline.paired[in]:
		return ByBaseline
	case g.Baseline != nil:
		return AsNewCase
	case g.options.Baseline != nil || g.Header.AwaitsBaseline || floored && g.options.OneShard:
		return OtherShards
	case g.notedBaseline() != nil:
		return ByBaseline
	case g.run.baselineOutcome() != nil:
		return NotChecked
	case floor > 0:
		return ByFloor
	case floored || g.Header.Sweep:
		return NoGate
	}
	return AllMustPass
}

// ledger is an account with the counts that word it.
type ledger struct {
	Account
	trials           map[string]int
	verdicts, passes int
	// strictFails counts the failures under AllMustPass.
	strictFails int
}

func (l *ledger) count(name string) int { return l.trials[name] }

// account puts every planned trial under one rule or one reason.
func (g *gate) account() *ledger {
	l := &ledger{trials: map[string]int{}}
	for _, cell := range g.Cells {
		for c, in := range cell.source.strata {
			l.add(g.ruleFor(c, in), in, cell.Refused)
		}
	}
	if g.options.Unchecked && l.strictFails > 0 {
		l.trials[NotChecked] += l.trials[AllMustPass]
		l.trials[AllMustPass] = 0
		l.strictFails = 0
	}
	l.trials[Missing] = g.run.missingTrials()
	l.Held = l.shares(AllMustPass, ByFloor, ByBaseline, AsNewCase)
	l.NotJudged = l.shares(NoAnswer, Missing, RefusedCount, OtherShards, NoGate, NotChecked, AcceptedLoss)
	for _, trials := range l.trials {
		l.Planned += trials
	}
	return l
}

func (l *ledger) add(rule string, in *stratum, refused bool) {
	verdicts := in.scores[passScore].wide()
	l.trials[rule] += verdicts.Repeats
	l.verdicts += verdicts.Repeats
	l.passes += verdicts.Passes
	if rule == AllMustPass {
		l.strictFails += verdicts.Repeats - verdicts.Passes
	}
	excused := 0
	if refused {
		excused = int(in.tooLarge)
	}
	l.trials[RefusedCount] += excused
	l.trials[NoAnswer] += int(in.errors) - excused
}

func (l *ledger) shares(names ...string) []Share {
	var shares []Share
	for _, name := range names {
		if l.trials[name] > 0 {
			shares = append(shares, Share{name, l.trials[name]})
		}
	}
	return shares
}

func (l *ledger) strictFailure() string {
	sentence := fmt.Sprintf("%d of %s failed", l.verdicts-l.passes, phrase.Count(l.verdicts, "trial"))
	if l.count(AllMustPass) == l.verdicts {
		return sentence
	}
	return fmt.Sprintf("%s, %d of them with no floor on the pass rate", sentence, l.strictFails)
}
