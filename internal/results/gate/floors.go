package gate

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// Floor is what a floor came to in one cell.
type Floor struct {
	tally.Arm
	ToolCount int    `json:"tool_count"`
	Suite     string `json:"suite,omitempty"`
	Score     string `json:"score"`
	Tag       string `json:"tag,omitempty"`
	// Floor is the rate wanted, and Rate the one reached, or nil if the score applied to no trial.
	Floor float64  `json:"floor"`
	Rate  *float64 `json:"rate"`
	Held  bool     `json:"held"`
	// Refused is set where the server refused, for their size, trials that the floor covers.
	Refused bool `json:"refused,omitzero"`
}

// requirement is a floor as it was given. Its suite is empty for --min-pass, which covers all suites.
type requirement struct {
	runfile.Floor
	suite string
}

func (d requirement) covers(c *runfile.Case) bool {
	return (d.suite == "" || c.Suite == d.suite) && (d.Tag == "" || words.HasTag(c.Tags, d.Tag))
}

func (g *gate) requirements() []requirement {
	var required []requirement
	if g.minPass != nil {
		floor := runfile.Floor{Score: tally.ScoreNames[tally.Pass], Rate: *g.minPass}
		required = append(required, requirement{Floor: floor})
	}
	for _, suite := range g.Run.Header.Suites {
		for _, floor := range suite.Require {
			required = append(required, requirement{floor, suite.Name})
		}
	}
	return required
}

// HasFloor reports whether any floor could have failed.
func (r *Result) HasFloor() bool {
	return slices.ContainsFunc(r.Floors, func(f Floor) bool { return f.Floor > 0 })
}

// passFloor returns the highest floor on the pass rate that covers a case, which then need not pass every time.
func (g *gate) passFloor(c *runfile.Case) (rate float64, found bool) {
	for _, d := range g.requirements() {
		if d.Score == tally.ScoreNames[tally.Pass] && d.covers(c) {
			rate = max(rate, d.Rate)
			found = true
		}
	}
	return rate, found
}

// idleFloors returns the floors that --case or --tag has left with nothing to hold.
func (g *gate) idleFloors() []Floor {
	var idle []Floor
	for _, d := range g.requirements() {
		if !slices.ContainsFunc(g.Run.Cases, d.covers) {
			idle = append(idle, Floor{Suite: d.suite, Score: d.Score, Tag: d.Tag})
		}
	}
	return idle
}

// UnrunCases names, as suite/case, the cases that a sweep with no gate left out for their size.
func (r *Result) UnrunCases() []string {
	if r.Run.Header.OffCurveRuns {
		return nil
	}
	return r.Run.Header.LeftOut
}

// floorNeeds reports whether a floor covers any of these cases, of which only the names are known.
func (g *gate) floorNeeds(names []string) bool {
	return slices.ContainsFunc(g.requirements(), func(d requirement) bool {
		inSuite := func(name string) bool { return d.suite == "" || strings.HasPrefix(name, d.suite+"/") }
		return d.Rate > 0 && d.Tag == "" && slices.ContainsFunc(names, inSuite)
	})
}

func (g *gate) checkFloors() []Floor {
	var checked []Floor
	for _, cell := range g.Run.Cells() {
		for _, d := range g.requirements() {
			if floor, applies := g.checkFloor(cell, d); applies {
				checked = append(checked, floor)
			}
		}
	}
	return checked
}

// checkFloor holds one cell to one floor. The cases that are off the curve count like any other.
func (g *gate) checkFloor(cell *tally.Cell, d requirement) (floor Floor, applies bool) {
	refused := cell.Refused()
	floor = Floor{
		Arm: cell.Series.Arm, ToolCount: cell.ToolCount,
		Suite: d.suite, Score: d.Score, Tag: d.Tag, Floor: d.Rate,
	}
	score := slices.Index(tally.ScoreNames[:], d.Score)
	// A floor on a search spares the arms that it is compared with, but does not pass for want of any search.
	if score == tally.Retrieved && !cell.Series.Searches && g.anySearches() {
		return floor, false
	}
	var tallies []stats.Tally
	var verdicts stats.Tally
	needsTools := false
	for _, c := range g.Run.Cases {
		in := cell.Strata[c]
		if in == nil || !d.covers(c) {
			continue
		}
		verdicts = verdicts.Plus(in.Verdicts())
		needsTools = needsTools || !c.NoCall && in.HasVerdict()
		floor.Refused = floor.Refused || refused && in.TooLarge() > 0
		if earned := credit(c, in, score); earned.Repeats > 0 {
			tallies = append(tallies, earned)
		}
	}
	if rate := rates.Of(tallies); rate != nil {
		floor.Rate = &rate.Rate
	}
	const rounding = 1e-9
	switch {
	case d.Rate == 0:
		floor.Held = true
	case floor.Refused || score < 0:
		floor.Held = false
	case floor.Rate != nil:
		floor.Held = *floor.Rate >= d.Rate-rounding
	case score == tally.Retrieved && needsTools:
		floor.Held = false
	default:
		// A model that never calls has no wrong arguments, and must not pass for that.
		floor.Held = verdicts.Passes == verdicts.Repeats
	}
	return floor, verdicts.Repeats > 0 || floor.Refused
}

func (g *gate) anySearches() bool {
	return slices.ContainsFunc(g.Run.Arms(), func(a *tally.Series) bool { return a.Searches })
}

// credit returns what a case adds to a score's floor. A valid call where none was wanted adds nothing,
// or a model could reach the floor by making more mistakes.
func credit(c *runfile.Case, in *tally.Stratum, score int) stats.Tally {
	if score < 0 {
		return stats.Tally{}
	}
	earned := in.Score(score)
	if c.NoCall && score == tally.Valid {
		return stats.Tally{Repeats: earned.Repeats - earned.Passes}
	}
	return earned
}
