package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Alpha is the chance of a false alarm, which all of a report's comparisons share.
const Alpha = 0.05

// GatingRepeats is how many repeats let the gate find one broken case among flaky ones.
const GatingRepeats = 5

// The outcomes of a comparison.
const (
	Worse        = "worse"
	Better       = "better"
	NoneDetected = "none_detected"
)

// Comparison is a paired comparison of two arms, on the same cases and tool counts.
type Comparison struct {
	Base     Arm    `json:"base"`
	New      Arm    `json:"new"`
	Outcome  string `json:"outcome"`
	Sentence string `json:"sentence"`
	// P is the one-sided p of the test over all pairs, and Alpha this comparison's share of false alarms.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Pairs counts the cases at each count. SameReplies counts those where both sides hold the very same replies.
	Pairs       int `json:"pairs"`
	SameReplies int `json:"same_replies"`
	// Unpaired counts the cases at each count that have a verdict on one side alone.
	Unpaired int           `json:"unpaired"`
	Scores   []ScoreChange `json:"scores"`
	Broke    []CaseChange  `json:"broke"`
	Healed   []CaseChange  `json:"healed"`
	// Detectable is the smallest drop over all cases that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`
}

// ScoreChange is one score over the cases that pair. For the pass rate, Base and New cover all cases of their side.
type ScoreChange struct {
	Score string  `json:"score"`
	Base  float64 `json:"base"`
	New   float64 `json:"new"`
	Difference
}

// CaseChange is a case whose pass rate differs.
type CaseChange struct {
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	// Before and After read as passes/repeats.
	Before string `json:"before"`
	After  string `json:"after"`
	// Certain is set where the change by itself is more than noise.
	Certain bool   `json:"certain"`
	Reason  string `json:"reason,omitempty"`

	change float64
	// tools names those that the case needs, and the one at fault.
	tools []string
}

// pair is one case at one count, on both sides.
type pair struct {
	c         *runfile.Case
	toolCount int
	base, new *stratum
}

// split sets aside the repeats that hold the same replies on both sides, among which any change of verdict is real.
func (p pair) split() (fresh stats.Pair, lost, won int) {
	shared := make(map[uint64]draw, len(p.base.draws))
	for _, d := range p.base.draws {
		shared[d.first] = d
	}
	fresh.Base = p.base.scores[0].wide()
	for _, d := range p.new.draws {
		earlier, found := shared[d.first]
		if !found || d.first == 0 || d.replies == earlier.replies && d.all != earlier.all {
			fresh.New.Add(d.passed)
			continue
		}
		delete(shared, d.first)
		if fresh.Base.Repeats--; earlier.passed {
			fresh.Base.Passes--
		}
		if earlier.passed && !d.passed {
			lost++
		} else if d.passed && !earlier.passed {
			won++
		}
	}
	return fresh, lost, won
}

func reversed(pairs []stats.Pair) []stats.Pair {
	turned := make([]stats.Pair, len(pairs))
	for i, p := range pairs {
		turned[i] = stats.Pair{Base: p.New, New: p.Base}
	}
	return turned
}

// compare tests for a drop and, with eitherWay, also for a gain.
func (s *Summary) compare(both sides, pairs []pair, alpha float64, eitherWay bool) Comparison {
	c := Comparison{Base: both.base.Arm, New: both.new.Arm, Outcome: NoneDetected, Alpha: alpha, Pairs: len(pairs)}
	c.Scores = scoreChanges(both, pairs)
	c.Unpaired = both.unpaired(pairs)
	var tested []stats.Pair
	var lost, won int
	places, certain := make([]int, len(pairs)), make([]bool, len(pairs))
	for i, p := range pairs {
		fresh, l, w := p.split()
		lost, won, certain[i], places[i] = lost+l, won+w, l+w > 0, -1
		if fresh.Base.Repeats > 0 && fresh.New.Repeats > 0 {
			places[i], tested = len(tested), append(tested, fresh)
		} else {
			c.SameReplies++
		}
	}
	down, up := stats.Gate(tested, alpha), stats.Gate(reversed(tested), alpha)
	for i, p := range pairs {
		if at := places[i]; at >= 0 {
			certain[i] = certain[i] || stats.AtMost(min(down.Adjusted[at], up.Adjusted[at]), alpha/2)
		}
		c.noteChange(s, p, certain[i])
	}
	for _, changes := range [][]CaseChange{c.Broke, c.Healed} {
		slices.SortStableFunc(changes, func(a, b CaseChange) int { return cmp.Compare(b.change*b.change, a.change*a.change) })
	}
	worse, better := down.Regression || lost > 0, eitherWay && (up.Regression || won > 0)
	switch c.P = down.Suite; {
	case better && (!worse || c.Scores[0].Change > 0):
		c.Outcome, c.P = Better, up.Suite
	case worse:
		c.Outcome = Worse
	}
	c.Sentence = c.headline(eitherWay, lost) + c.sameReplies()
	if answers, stored := s.run.answerCounts(); eitherWay || stored == 0 || stored < answers {
		c.Sentence += c.sensitivity(tested)
	} else if len(tested) > 0 {
		c.Sentence += " The model was not asked, so no change in it since the recording could be seen."
	}
	return c
}

func scoreChanges(both sides, pairs []pair) []ScoreChange {
	var changes []ScoreChange
	for score, name := range ScoreNames {
		var tallies []stats.Pair
		for _, p := range pairs {
			before, after := p.base.scores[score].wide(), p.new.scores[score].wide()
			if before.Repeats > 0 && after.Repeats > 0 {
				tallies = append(tallies, stats.Pair{Base: before, New: after})
			}
		}
		if len(tallies) == 0 {
			continue
		}
		change := ScoreChange{Score: name, Difference: differenceOf(stats.Difference(tallies))}
		for _, t := range tallies {
			change.Base += t.Base.Rate()
			change.New += t.New.Rate()
		}
		change.Base /= float64(len(tallies))
		change.New /= float64(len(tallies))
		if score == passScore {
			change.Base = both.base.passRate()
			change.New = both.new.passRate()
		}
		changes = append(changes, change)
	}
	return changes
}

// passRate is the mean of the pass rates over every case at every count.
func (a *arm) passRate() float64 {
	var rates []float64
	for _, c := range a.cells {
		for _, in := range c.strata {
			if in.scores[passScore].repeats > 0 {
				rates = append(rates, in.scores[passScore].wide().Rate())
			}
		}
	}
	// Summing in one order keeps the last digit the same from run to run.
	slices.Sort(rates)
	return stat.Mean(rates, nil)
}

// sides is two arms to compare. twin gives the base side's case for one of the new side's, or nil.
type sides struct {
	base, new *arm
	twin      func(*runfile.Case) *runfile.Case
}

func (both sides) unpaired(pairs []pair) int {
	judged := 0
	for _, a := range []*arm{both.base, both.new} {
		for _, c := range a.cells {
			for _, in := range c.strata {
				judged += min(len(in.draws), 1)
			}
		}
	}
	return judged - 2*len(pairs)
}

func fraction(t tally) string { return fmt.Sprintf("%d/%d", t.passes, t.repeats) }

func (c *Comparison) noteChange(s *Summary, p pair, certain bool) {
	before, after := p.base.scores[0], p.new.scores[0]
	difference := after.wide().Rate() - before.wide().Rate()
	if difference == 0 {
		return
	}
	change := CaseChange{Case: s.Label(p.c), ToolCount: p.toolCount, Before: fraction(before), After: fraction(after), Certain: certain, change: difference}
	if difference > 0 {
		c.Healed = append(c.Healed, change)
		return
	}
	change.Reason, change.tools = p.new.why().Message, []string{p.new.why().Tool}
	for _, index := range p.c.Needs {
		change.tools = append(change.tools, s.ToolName(index))
	}
	c.Broke = append(c.Broke, change)
}

func (c *Comparison) headline(eitherWay bool, lost int) string {
	if c.Pairs == 0 {
		return "no case could be tested against the baseline."
	}
	pass := c.Scores[0]
	words := map[string]string{Worse: "regression", NoneDetected: "regressions: none detected"}
	if eitherWay {
		words = map[string]string{Worse: Worse, Better: Better, NoneDetected: "no difference was detected"}
	}
	evidence := fmt.Sprintf("p = %.2g", c.P)
	if c.P < 1e-9 {
		evidence = "p < 1e-9"
	}
	switch broken := len(slices.DeleteFunc(slices.Clone(c.Broke), func(b CaseChange) bool { return !b.Certain })); {
	case c.SameReplies == c.Pairs || lost > 0:
		evidence = phrase.Count(lost, "trial") + " went from pass to fail on the same replies"
	case broken > 0:
		evidence += "; " + phrase.Count(broken, "case") + " broke beyond doubt"
	}
	rates := fmt.Sprintf("%s. Pass rate %s → %s", words[c.Outcome], Percent(pass.Base), Percent(pass.New))
	if c.Unpaired == 0 {
		return fmt.Sprintf("%s, %s points (%s).", rates, pass.Difference, evidence)
	}
	return fmt.Sprintf("%s, with %s left out of the test for lack of a twin. Over the %s, %s points (%s).",
		rates, phrase.Count(c.Unpaired, "case"), phrase.Count(c.Pairs, "pair"), pass.Difference, evidence)
}

func (c *Comparison) sameReplies() string {
	switch c.SameReplies {
	case 0:
		return ""
	case c.Pairs:
		return " The model was not asked again: both sides hold the same replies, which were compared exactly."
	}
	return fmt.Sprintf(" For %d of %d cases the model was not asked again, and the same replies were compared exactly.", c.SameReplies, c.Pairs)
}

// sensitivity says what the test could have seen.
func (c *Comparison) sensitivity(tested []stats.Pair) string {
	if len(tested) == 0 {
		return ""
	}
	repeats := tested[0].New.Repeats
	for _, p := range tested {
		repeats = min(repeats, p.Base.Repeats, p.New.Repeats)
	}
	sensitivity := stats.SensitivityOf(tested)
	drop, exists := sensitivity.Detectable(repeats, c.Alpha)
	if exists {
		c.Detectable = &drop
	}
	if c.Outcome != NoneDetected {
		return ""
	}
	parts := []string{"", "No drop is reliably detectable with this few cases and repeats."}
	if exists {
		parts[1] = fmt.Sprintf("It could have seen a drop of %.1f points.", 100*drop)
	}
	if repeats == 1 && len(c.Broke) > 0 {
		parts = append(parts, fmt.Sprintf("%s went from pass to fail and %d the other way; one repeat cannot tell this from flakiness.", phrase.Count(len(c.Broke), "case"), len(c.Healed)))
	}
	if more, exists := sensitivity.Detectable(GatingRepeats, c.Alpha); repeats < GatingRepeats && exists {
		parts = append(parts, fmt.Sprintf("With %d repeats on both sides it would see %.1f points, and a single case that breaks.", GatingRepeats, 100*more))
	} else if repeats < GatingRepeats {
		parts = append(parts, fmt.Sprintf("With %d repeats on both sides it would see a single case that breaks.", GatingRepeats))
	}
	return strings.Join(parts, " ")
}

// pairs returns the cases that have verdicts on both sides at the same count.
func (s *Summary) pairs(both sides) []pair {
	var found []pair
	cells := both.new.orderedCells()
	for _, c := range s.Cases {
		for _, now := range cells {
			before := both.base.twinOf(both.new, now).stratumOf(both.twin(c))
			after := now.strata[c]
			if before != nil && after != nil && len(before.draws) > 0 && len(after.draws) > 0 {
				found = append(found, pair{c, now.toolCount, before, after})
			}
		}
	}
	return found
}

// compareArms compares each variant with its model's base, and each model with the first.
func (s *Summary) compareArms() []Comparison {
	var matches [][2]*arm
	arms := s.run.orderedArms()
	for _, a := range arms {
		against := s.run.arms[Arm{a.Model, runfile.BaseVariant}]
		if against == a {
			against = arms[0]
		}
		if against != nil && against != a {
			matches = append(matches, [2]*arm{against, a})
		}
	}
	var comparisons []Comparison
	for _, m := range matches {
		both := sides{base: m[0], new: m[1], twin: func(c *runfile.Case) *runfile.Case { return c }}
		if pairs := s.pairs(both); len(pairs) > 0 {
			comparisons = append(comparisons, s.compare(both, pairs, Alpha/2/float64(len(matches)), true))
		}
	}
	return comparisons
}
