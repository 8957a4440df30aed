package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// CheckedFloor is what a floor came to in one cell.
type CheckedFloor struct {
	Arm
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

// Scope words what the floor is over.
func (f CheckedFloor) Scope() string {
	scope := f.Score
	if f.Tag != "" {
		scope += " for the tag " + f.Tag
	}
	if f.Suite != "" {
		scope += " in " + f.Suite
	}
	return scope
}

func (f CheckedFloor) failure() string {
	place := fmt.Sprintf("%s, %d tools: %s", f.Arm, f.ToolCount, f.Scope())
	switch {
	case f.Refused:
		return fmt.Sprintf("%s cannot hold the floor of %s, as the server refused this count", place, Percent(f.Floor))
	case f.Rate == nil:
		return fmt.Sprintf("%s applies to no trial, below the floor of %s", place, Percent(f.Floor))
	}
	return fmt.Sprintf("%s is %s, below the floor of %s", place, Percent(*f.Rate), Percent(f.Floor))
}

// demand is a floor as it was given. Its suite is empty for --min-pass, which covers all suites.
type demand struct {
	runfile.Floor
	suite string
}

func (d demand) covers(c *runfile.Case) bool {
	return (d.suite == "" || c.Suite == d.suite) && (d.Tag == "" || words.HasTag(c.Tags, d.Tag))
}

func (g *gate) floors() []demand {
	var demands []demand
	if g.minPass != nil {
		demands = append(demands, demand{Floor: runfile.Floor{Score: ScoreNames[passScore], Rate: *g.minPass}})
	}
	for _, suite := range g.Header.Suites {
		for _, floor := range suite.Require {
			demands = append(demands, demand{floor, suite.Name})
		}
	}
	return demands
}

// passFloor returns the highest floor on the pass rate that covers a case, which then need not pass every time.
func (g *gate) passFloor(c *runfile.Case) (rate float64, found bool) {
	for _, d := range g.floors() {
		if d.Score == ScoreNames[passScore] && d.covers(c) {
			rate = max(rate, d.Rate)
			found = true
		}
	}
	return rate, found
}

// idleFloors words the floors that --case or --tag has left with nothing to hold.
func (g *gate) idleFloors() []string {
	if g.options.OneShard {
		return nil
	}
	var scopes []string
	for _, d := range g.floors() {
		if !slices.ContainsFunc(g.Cases, d.covers) {
			scopes = append(scopes, CheckedFloor{Suite: d.suite, Score: d.Score, Tag: d.Tag}.Scope())
		}
	}
	return scopes
}

// unrunCases names, as suite/case, the cases that a sweep with no gate left out for their size.
func (g *gate) unrunCases() []string {
	if g.Header.OffCurveRuns {
		return nil
	}
	return g.Header.LeftOut
}

// floorNeeds reports whether a floor covers any of these cases, of which only the names are known.
func (g *gate) floorNeeds(names []string) bool {
	return slices.ContainsFunc(g.floors(), func(d demand) bool {
		inSuite := func(name string) bool { return d.suite == "" || strings.HasPrefix(name, d.suite+"/") }
		return d.Rate > 0 && d.Tag == "" && slices.ContainsFunc(names, inSuite)
	})
}

func (g *gate) checkFloors() []CheckedFloor {
	var checked []CheckedFloor
	for _, cell := range g.Cells {
		for _, d := range g.floors() {
			if floor, applies := g.checkFloor(cell, d); applies {
				checked = append(checked, floor)
			}
		}
	}
	return checked
}

// checkFloor holds one cell to one floor. The cases that are off the curve count like any other.
func (g *gate) checkFloor(cell Cell, d demand) (floor CheckedFloor, applies bool) {
	floor = CheckedFloor{
		Arm: cell.Arm, ToolCount: cell.ToolCount,
		Suite: d.suite, Score: d.Score, Tag: d.Tag, Floor: d.Rate,
	}
	score := slices.Index(ScoreNames[:], d.Score)
	// A floor on a search spares the arms that it is compared with, but does not pass for want of any search.
	if score == retrievedScore && !cell.Searches && g.anySearches() {
		return floor, false
	}
	var tallies []stats.Tally
	var verdicts tally
	needsTools := false
	for _, c := range g.Cases {
		in := cell.source.strata[c]
		if in == nil || !d.covers(c) {
			continue
		}
		verdicts = verdicts.plus(in.scores[passScore])
		needsTools = needsTools || !c.NoCall && in.hasVerdict()
		floor.Refused = floor.Refused || cell.Refused && in.tooLarge > 0
		if earned := credit(c, in, score); earned.Repeats > 0 {
			tallies = append(tallies, earned)
		}
	}
	if rate := rateOf(tallies); rate != nil {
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
	case score == retrievedScore && needsTools:
		floor.Held = false
	default:
		// A model that never calls has no wrong arguments, and must not pass for that.
		floor.Held = verdicts.passes == verdicts.repeats
	}
	return floor, verdicts.repeats > 0 || floor.Refused
}

func (g *gate) anySearches() bool {
	return slices.ContainsFunc(g.Cells, func(c Cell) bool { return c.Searches })
}

// credit returns what a case adds to a score's floor. A valid call where none was wanted adds nothing,
// or a model could reach the floor by making more mistakes.
func credit(c *runfile.Case, in *stratum, score int) stats.Tally {
	if score < 0 {
		return stats.Tally{}
	}
	earned := in.scores[score].wide()
	if c.NoCall && score == validScore {
		return stats.Tally{Repeats: earned.Repeats - earned.Passes}
	}
	return earned
}
