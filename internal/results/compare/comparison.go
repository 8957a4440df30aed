package compare

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// GatingRepeats is how many repeats let the gate find one broken case among flaky ones.
const GatingRepeats = 5

// Comparison is a paired comparison of two arms, on the same cases and tool counts.
type Comparison struct {
	Base    tally.Arm `json:"base"`
	New     tally.Arm `json:"new"`
	Outcome string    `json:"outcome"`
	// Decision is set where the run asked in rounds: Worse, Better, Holds or Undecided.
	Decision string `json:"decision,omitempty"`
	// P is the one-sided p of the test over all pairs, and Alpha this comparison's share of false alarms.
	// P is in the direction of the change.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Pairs counts the cases at each count. SameReplies counts those where both sides hold the very same replies.
	Pairs       int `json:"pairs"`
	SameReplies int `json:"same_replies"`
	// Unpaired counts the cases at each count that have a verdict on one side alone.
	Unpaired int `json:"unpaired"`
	// Scores are as written. A revision's side is not asked everywhere, so it has none, and no Effect.
	Scores []ScoreChange `json:"scores"`
	// Broke and Healed hold the cases whose pass rate fell and rose, those that are Certain first.
	Broke  []CaseChange `json:"broke"`
	Healed []CaseChange `json:"healed"`
	// Effect is nil where no case pairs.
	Effect *Effect `json:"effect"`
	// Detectable is the smallest drop over all cases that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`

	Grounds Grounds `json:"-"`
}

// Grounds is what a comparison's outcome rests on, besides its figures.
type Grounds struct {
	// Rounds is nil at a fixed number of repeats.
	Rounds *runfile.Decision
	// ByCases is set where cases and not repeats are the units of the test. AskedNow is as in a Result.
	Gate, ByCases bool
	AskedNow      int
	// Rescored counts the verdicts that went from pass to fail on the very same replies.
	Rescored    int
	Unconfirmed []runfile.CaseTrials

	// The others are for a fixed number of repeats. Replayed is set where a recording gave all of a gate's answers.
	Replayed, Slight bool
	FewestRepeats    int
	// DetectableWithMore is the Detectable at GatingRepeats, where those would help.
	DetectableWithMore *float64
}

// ScoreChange is one score over the cases that pair. For the pass rate, Base and New cover all cases of their side.
type ScoreChange struct {
	Score string  `json:"score"`
	Base  float64 `json:"base"`
	New   float64 `json:"new"`
	Difference
}

// Arms compares each variant with its model's base, and each model with the first.
func (r *Comparer) Arms() []Comparison {
	var comparisons []Comparison
	for _, c := range r.ArmTests() {
		if len(c.Pairs) > 0 {
			comparisons = append(comparisons, r.Compare(c.Judge()))
		}
	}
	return comparisons
}

// Compare gives a result its outcome, which is that of the rounds where there were any.
func (r *Comparer) Compare(j Result) Comparison {
	c := Comparison{
		Base:        j.Base.Arm,
		New:         j.New.Arm,
		Alpha:       j.Rule.Alpha,
		Pairs:       len(j.Pairs) + j.AskedNow,
		SameReplies: len(j.Pairs) - len(j.Tested()),
		Unpaired:    j.Base.JudgedStrata() + j.New.JudgedStrata() - 2*len(j.Pairs) - j.AskedNow,
		Scores:      j.scoreChanges(),
		Effect:      j.effect(),
		Grounds:     Grounds{Gate: j.Rule.Gate, ByCases: j.byCases(), AskedNow: j.AskedNow, Rescored: j.rescored()},
	}
	d := r.DecisionOn(j.Label)
	inRounds := d != nil
	if !inRounds {
		d = &j.Decision
	}
	c.P = d.P
	c.Outcome = NoneDetected
	if d.Decision == Worse || d.Decision == Better {
		c.Outcome = d.Decision
	}
	c.listCases(r, j, d)
	if inRounds {
		c.adopt(d)
	} else {
		c.measureSensitivity(j)
	}
	return c
}

// adopt puts a decision in the place of a comparison's own test.
func (c *Comparison) adopt(d *runfile.Decision) {
	c.Decision = d.Decision
	c.Grounds.Rounds = d
	if c.Effect != nil {
		c.Effect.adopt(d)
	}
}

// measureSensitivity finds what a test at a fixed number of repeats could have seen.
func (c *Comparison) measureSensitivity(j Result) {
	if c.SameReplies == c.Pairs {
		return
	}
	g := &c.Grounds
	g.Slight = IsSlight(c.Effect.Pass.Change, j.Rule.Margin, c.P, c.Alpha)
	answers, stored := j.New.Run.AnswerCounts()
	g.Replayed = j.Rule.Gate && stored > 0 && stored >= answers
	if g.Replayed {
		return
	}
	c.Detectable = j.Detectable()
	g.FewestRepeats = j.fewestRepeats()
	if !g.ByCases && g.FewestRepeats < GatingRepeats {
		g.DetectableWithMore = j.detectableWith(GatingRepeats)
	}
}

func (j Result) scoreChanges() []ScoreChange {
	var changes []ScoreChange
	for score, name := range tally.ScoreNames {
		tallies := pairedTallies(j.Pairs, score)
		if len(tallies) == 0 {
			continue
		}
		change := ScoreChange{Score: name, Difference: j.difference(tallies)}
		if score == tally.Pass {
			change.Base = j.Base.PassRate()
			change.New = j.New.PassRate()
		} else {
			change.Base, change.New = meanRates(tallies)
		}
		changes = append(changes, change)
	}
	return changes
}

func meanRates(tallies []stats.Pair) (before, after float64) {
	for _, t := range tallies {
		before += t.Base.Rate()
		after += t.New.Rate()
	}
	n := float64(len(tallies))
	return before / n, after / n
}
