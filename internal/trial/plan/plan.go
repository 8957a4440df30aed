// Package plan decides which trials a run holds, and which tools each is offered.
// It assumes suites that have been loaded, and asks no model.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/suites"
)

// The ways to choose a sweep's further tools.
const (
	Random  = "random"
	Similar = "similar"
)

// The ways to draw a sweep's tools: for each case, or once for all the cases of a repeat.
const (
	Own    = "own"
	Shared = runfile.SharedDraw
)

// All is the count that stands for a case's own tools.
const All = 0

// Settings are all that decides a plan, besides its suites.
type Settings struct {
	runfile.Spec
	Models []*runfile.Model
	// ModelsByCase, if set, gives a case its own models in place of Models.
	ModelsByCase map[string][]*runfile.Model
	Variants     []Variant
	// Only, unless it is empty, names the variants to run. The base is one of them.
	Only  []string
	Shard runfile.Shard
	// Gated says that a floor or a baseline is given from outside the suites.
	Gated bool
	// Retracing is for a plan that only finds what earlier runs asked. No gate holds it, and its variants may name
	// what these suites lack.
	Retracing bool
}

// Plan is the trials of a run.
type Plan struct {
	Settings
	// Selected holds the cases of all shards.
	Selected []*Case
	// Warnings says what a design leaves as it is, though its author may not expect that.
	Warnings []string
	leftOut  []string
	// all is the count that All came to, if it is the same for every case.
	all     int
	suites  []*suites.Suite
	catalog catalog
	arms    []arm
}

// Case is a selected case.
type Case struct {
	*suites.Case
	Suite *suites.Suite
	// index is its place among the selected cases, and place that in its suite.
	index, place int
	catalog      *catalog
	hash         string
	pool         *offer.Pool
	// listed is the case with the catalog's definitions in place of its own.
	listed *suites.Case
	// offCurve is set for a case that runs only at the counts where it fits.
	offCurve bool
	// repeatsList is set where a plain run sends its list of tools more than once.
	repeatsList bool
}

// maxRepeat is far above any use, and keeps a slip of the finger from overflowing a count.
const maxRepeat = 1_000_000

// New makes a plan, or says why the settings allow none.
func New(all []*suites.Suite, settings Settings) (*Plan, error) {
	p := &Plan{Settings: settings, suites: all, catalog: newCatalog()}
	p.Counts = slices.Compact(slices.Sorted(slices.Values(p.Counts)))
	p.Sweep = len(p.Counts) > 0
	p.Repeat = cmp.Or(p.Repeat, 1)
	if !p.SeedGiven {
		p.Seed = 1
		p.SeedGiven = true
	}
	if p.Sweep {
		p.Pick = cmp.Or(p.Pick, Random)
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	if p.Draw == Own || len(p.Counts) == 0 {
		p.Draw = ""
	}
	if err := p.selectCases(); err != nil {
		return nil, err
	}
	if p.RunsProgram() && p.Shard.Of > 1 {
		p.numberApart()
	}
	if len(p.Counts) > 0 {
		if err := p.prepareSweep(); err != nil {
			return nil, err
		}
	}
	for i, c := range p.Selected {
		c.index = i
		c.catalog = &p.catalog
		c.hash = CaseHash(c.Case)
		c.listed = new(*c.Case)
		c.listed.Tools = p.catalog.include(c.Tools)
		c.listed.Needs = p.catalog.include(c.Needs)
	}
	p.findRepeatedLists()
	if err := p.prepareArms(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plan) check() error {
	switch {
	case p.Pick != "" && p.Pick != Random && p.Pick != Similar:
		return fmt.Errorf("pick must be %s or %s, not %q", Random, Similar, p.Pick)
	case p.Draw != "" && p.Draw != Own && p.Draw != Shared:
		return fmt.Errorf("draw must be %s or %s, not %q", Own, Shared, p.Draw)
	case p.Repeat < 1 || p.Repeat > maxRepeat:
		return fmt.Errorf("repeat must be from 1 to %d", maxRepeat)
	case len(p.Counts) > 0 && p.Counts[0] < 0:
		return errors.New("a tool count cannot be negative")
	case p.Shard != runfile.Shard{} && (p.Shard.Index < 1 || p.Shard.Index > p.Shard.Of):
		return fmt.Errorf("there is no shard %d of %d; they count from 1", p.Shard.Index, p.Shard.Of)
	}
	names := []string{"variant " + runfile.BaseVariant}
	for _, variant := range p.Variants {
		names = append(names, "variant "+variant.Name)
	}
	for _, model := range p.Models {
		names = append(names, "model "+model.Name)
	}
	for _, suite := range p.suites {
		names = append(names, "suite "+suite.Name)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the %s is given twice", name)
		}
	}
	return nil
}
