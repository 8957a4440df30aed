package analysis

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// question is what a comparison looks for.
type question int

const (
	anyDrop question = iota
	anyDifference
)

// opponents names each question as a [runfile.Decision] does.
var opponents = map[question]string{anyDrop: runfile.AgainstBaseline, anyDifference: runfile.AgainstArm}

// armsToCompare sets each variant against its model's base, and each model against the first.
func (r *Run) armsToCompare() []sides {
	var all []sides
	groups := r.armsByModel()
	for _, arms := range groups {
		for i, a := range arms {
			against := arms[0]
			if i == 0 {
				against = groups[0][0]
			}
			if against != a {
				all = append(all, withinRun(against, a))
			}
		}
	}
	return all
}

func (s *Summary) compareArms() []Comparison {
	var comparisons []Comparison
	for _, both := range s.run.armsToCompare() {
		if pairs := s.pairs(both); len(pairs) > 0 {
			comparisons = append(comparisons, s.compare(both, pairs, s.armAlpha(), anyDifference))
		}
	}
	return comparisons
}

// armAlpha is the level of a test between a run's arms.
// Each direction of each comparison is a chance of a false alarm, so all share Alpha.
func (s *Summary) armAlpha() float64 { return Alpha / 2 / float64(len(s.run.arms)-1) }

func (s *Summary) compare(both sides, pairs []pair, alpha float64, asked question) Comparison {
	test := testPairs(pairs, alpha)
	c := Comparison{
		Base:        both.base.Arm,
		New:         both.new.Arm,
		Alpha:       alpha,
		Pairs:       len(pairs),
		SameReplies: len(pairs) - len(test.tested),
		Unpaired:    both.base.judgedStrata() + both.new.judgedStrata() - 2*len(pairs),
		Scores:      scoreChanges(both, pairs),
	}
	for i, p := range pairs {
		c.noteChange(s, p, test.certain[i])
	}
	slices.SortStableFunc(c.Broke, largestFirst)
	slices.SortStableFunc(c.Healed, largestFirst)
	c.decide(test, asked)
	c.Effect = effectOf(both, pairs, test)
	if d := s.decisionOn(opponents[asked], c.New, 0); d != nil {
		c.adopt(s, d, test.lost)
		return c
	}
	if asked == anyDrop && c.Effect != nil {
		c.settleAtGate(test)
	}
	c.Sentence = c.headline(asked, test) + c.sameReplies()
	if len(test.tested) == 0 {
		return c
	}
	if answers, stored := s.run.answerCounts(); asked == anyDrop && stored > 0 && stored >= answers {
		c.Sentence += " The model was not asked, so no change in it since the recording could be seen."
		return c
	}
	reach := powerOf(test.tested, alpha)
	c.Detectable = reach.drop
	if c.Outcome == NoneDetected {
		c.Sentence += " " + c.sensitivity(reach)
	}
	return c
}

// decide sets the outcome. Where some cases got worse and others better, the pass rate settles it.
func (c *Comparison) decide(test pairedTest, asked question) {
	worse := test.drop.Regression || test.lost > 0
	better := asked == anyDifference && (test.gain.Regression || test.won > 0)
	c.P = test.drop.Suite
	switch {
	case better && (!worse || c.Scores[passScore].Change > 0):
		c.Outcome = Better
		c.P = test.gain.Suite
	case worse:
		c.Outcome = Worse
	default:
		c.Outcome = NoneDetected
		// The p of a drop is near 1 beside a gain, however near that came to being shown.
		if asked == anyDifference && c.Scores[passScore].Change > 0 {
			c.P = test.gain.Suite
		}
	}
}

// settleAtGate makes the effect Worse exactly where the gate says so, and says Better of a run that passes it with a
// gain. The gate looks one way, so a gain gets half of its level.
func (c *Comparison) settleAtGate(test pairedTest) {
	gained := test.won > 0 || stats.AtMost(test.gain.Suite, c.Alpha/2)
	switch {
	case c.Outcome == Worse:
		c.Effect.Result = Worse
	case gained && c.Effect.Pass.Change > 0:
		c.Effect.Result = Better
		c.Outcome = Better
		c.P = test.gain.Suite
	default:
		c.Effect.Result = NotShown
	}
}

func scoreChanges(both sides, pairs []pair) []ScoreChange {
	var changes []ScoreChange
	for score, name := range ScoreNames {
		tallies := pairedTallies(pairs, score)
		if len(tallies) == 0 {
			continue
		}
		change := ScoreChange{Score: name, Difference: differenceOf(stats.Difference(tallies))}
		if score == passScore {
			change.Base = both.base.passRate()
			change.New = both.new.passRate()
		} else {
			change.Base, change.New = meanRates(tallies)
		}
		changes = append(changes, change)
	}
	return changes
}

// pairedTallies returns a score for the pairs where it applies on both sides.
func pairedTallies(pairs []pair, score int) []stats.Pair {
	var tallies []stats.Pair
	for _, p := range pairs {
		t := stats.Pair{Base: p.base.scores[score].wide(), New: p.new.scores[score].wide()}
		if t.Base.Repeats > 0 && t.New.Repeats > 0 {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

func meanRates(tallies []stats.Pair) (before, after float64) {
	for _, t := range tallies {
		before += t.Base.Rate()
		after += t.New.Rate()
	}
	n := float64(len(tallies))
	return before / n, after / n
}

// noteChange lists a pair as broken or healed, if its pass rate differs.
func (c *Comparison) noteChange(s *Summary, p pair, certain bool) {
	before := p.base.scores[passScore]
	after := p.new.scores[passScore]
	difference := after.wide().Rate() - before.wide().Rate()
	if difference == 0 {
		return
	}
	change := CaseChange{
		Case:      s.Label(p.c),
		ToolCount: p.toolCount,
		Before:    fraction(before),
		After:     fraction(after),
		Certain:   certain,
		change:    difference,
	}
	if difference > 0 {
		c.Healed = append(c.Healed, change)
		return
	}
	why := p.new.why()
	change.Reason = why.Message
	change.tools = []string{why.Tool, why.Wanted}
	for _, index := range p.c.Needs {
		change.tools = append(change.tools, s.ToolName(index))
	}
	c.Broke = append(c.Broke, change)
}

func largestFirst(a, b CaseChange) int { return cmp.Compare(b.change*b.change, a.change*a.change) }
