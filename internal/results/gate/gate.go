// Package gate holds a run to its rules, and gives the verdict with its reasons as data.
//
// To learn why a gate failed, begin at verdict.go. account.go says which rule holds each trial, and floors.go and
// baseline.go are the rules. rounds.go has what a run that asked in rounds left open.
package gate

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Options are the gates that a run is held to.
type Options struct {
	// MinPass, if set, takes the place of the floor stored with the run.
	MinPass  *float64
	Baseline *tally.Run
	Margin   float64
	// OneShard says that the other shards are expected elsewhere, so gates over the whole run wait.
	OneShard bool
	// Unchecked leaves a failure that is no floor's, and not of the baseline given here, unjudged.
	Unchecked bool
}

// Result is a run held to its gates.
type Result struct {
	// Comparer makes the run's other comparisons, at the same margin.
	*compare.Comparer
	Verdict Verdict
	// Decision is the worst of the Decisions, where the run asked in rounds.
	Decision string
	Floors   []Floor
	// Baseline is nil where no base side was compared.
	Baseline *Baseline

	// AwaitsMerge is set for a shard whose floors or baseline apply only to the whole.
	AwaitsMerge bool
	// IdleFloors have no case to hold.
	IdleFloors []Floor
	// Placeholders counts the cases that `init` made of a description.
	Placeholders int
}

// gate is a Result in the making.
type gate struct {
	Result
	options Options
	minPass *float64
}

// Apply judges a run. An error means that it cannot be compared with the baseline.
func Apply(run *tally.Run, options Options) (*Result, error) {
	if options.Baseline != nil {
		if err := compare.Comparable(run, options.Baseline, options.OneShard); err != nil {
			return nil, err
		}
	}
	g := &gate{options: options, minPass: cmp.Or(options.MinPass, run.Header.MinPass)}
	g.Comparer = compare.New(run, options.Baseline, options.Margin)
	if base := cmp.Or(options.Baseline, run.AtRevision); base != nil && !options.OneShard {
		g.Baseline = compareWith(g.Comparer, base)
	}
	g.decideAll()
	if options.OneShard {
		g.AwaitsMerge = len(g.requirements()) > 0 || options.Baseline != nil
	} else {
		g.Floors = g.checkFloors()
		g.IdleFloors = g.idleFloors()
	}
	for _, c := range run.Cases {
		if isPlaceholder(c) {
			g.Placeholders++
		}
	}
	g.Verdict = g.verdict()
	return &g.Result, nil
}
