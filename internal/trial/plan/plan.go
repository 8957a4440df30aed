// Package plan decides which trials a run holds, and which tools each is offered.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/gobwas/glob"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// The ways to choose a sweep's further tools.
const (
	Random  = "random"
	Similar = "similar"
)

// All is the count that stands for a case's own tools.
const All = 0

// Variant replaces the definitions that have the names of its own.
type Variant struct {
	Name  string
	Tools []*tool.Definition
}

// Settings are all that decides a plan, besides its suites.
type Settings struct {
	Models []*runfile.Model
	// ModelsByCase, if set, gives a case its own models in place of Models.
	ModelsByCase map[string][]*runfile.Model
	Variants     []Variant
	// Counts is empty where each case is offered its tools as they are written.
	Counts      []int
	Pick        string
	Seed        int64
	Repeat      int
	Scoring     string
	Cases, Tags []string
	Shard       runfile.Shard
	// Gated says that a floor or a baseline is given from outside the suites.
	Gated bool
}

// Plan is the trials of a run.
type Plan struct {
	Settings
	// Selected holds the cases of all shards.
	Selected []*Case
	leftOut  []string
	// all is the count that All came to, if it is the same for every case.
	all     int
	suites  []*suites.Suite
	catalog catalog
}

// Case is a selected case.
type Case struct {
	*suites.Case
	Suite *suites.Suite
	index int
	hash  string
	pool  *pool
	// offCurve is set for a case that runs only at the counts where it fits.
	offCurve bool
}

// Job is one trial to run.
type Job struct {
	*Case
	Model   *runfile.Model
	Variant string
	Count   int
	Repeat  int
	Offered []*tool.Definition
	// Indexes holds the number of each offered tool in the run file.
	Indexes []int
}

// maxRepeat is far above any use, and keeps a slip of the finger from overflowing a count.
const maxRepeat = 1_000_000

// New makes a plan, or says why the settings allow none.
func New(all []*suites.Suite, settings Settings) (*Plan, error) {
	p := &Plan{Settings: settings, suites: all}
	p.Counts = slices.Compact(slices.Sorted(slices.Values(p.Counts)))
	if len(p.Counts) > 0 {
		p.Pick = cmp.Or(p.Pick, Random)
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	if err := p.selectCases(); err != nil {
		return nil, err
	}
	if len(p.Counts) > 0 {
		if err := p.prepareSweep(); err != nil {
			return nil, err
		}
	}
	for i, c := range p.Selected {
		c.index, c.hash = i, caseHash(c.Case)
		p.catalog.include(c.Tools)
	}
	return p, p.catalog.includeVariants(p.Variants, p.suites)
}

func (p *Plan) check() error {
	switch {
	case p.Pick != "" && p.Pick != Random && p.Pick != Similar:
		return fmt.Errorf("pick must be %s or %s, not %q", Random, Similar, p.Pick)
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

func (p *Plan) selectCases() error {
	var ids, tags []string
	used := map[string]bool{}
	patterns := make([]*glob.Pattern, len(p.Cases))
	for i, text := range p.Cases {
		// An id may hold a glob's signs, so text that is no glob still matches itself.
		patterns[i], _ = glob.Compile(text)
	}
	for _, suite := range p.suites {
		for _, c := range suite.Cases {
			ids, tags = append(ids, c.ID), append(tags, c.Tags...)
			named, tagged := len(p.Cases) == 0, len(p.Tags) == 0
			for i, text := range p.Cases {
				if text == c.ID || patterns[i] != nil && (patterns[i].Match(c.ID) || patterns[i].Match(suite.Name+"/"+c.ID) && strings.Contains(text, "/")) {
					named, used[text] = true, true
				}
			}
			tagged = tagged || slices.ContainsFunc(p.Tags, func(tag string) bool { return words.HasTag(c.Tags, tag) })
			if named && tagged {
				p.Selected = append(p.Selected, &Case{Case: c, Suite: suite})
			}
		}
	}
	// A filter that matches nothing is a slip, which would leave its cases untested.
	for _, text := range p.Cases {
		if !used[text] {
			return fmt.Errorf("no case matches %q%s", text, phrase.Suggest(text, ids))
		}
	}
	for _, tag := range p.Tags {
		if !words.HasTag(tags, tag) {
			return fmt.Errorf("no case has the tag %q%s", tag, phrase.Suggest(tag, tags))
		}
	}
	if len(p.Selected) == 0 {
		return errors.New("no case is selected")
	}
	return nil
}

func (p *Plan) inShard(c *Case) bool {
	return p.Shard.Of == 0 || int(xxhash.Sum64String(c.Suite.Name+"\x00"+c.ID)%uint64(p.Shard.Of)) == p.Shard.Index-1
}

func (p *Plan) modelsOf(c *Case) []*runfile.Model {
	if own := p.ModelsByCase[c.ID]; own != nil {
		return own
	}
	return p.Models
}

// countsOf returns the counts at which a case runs.
func (p *Plan) countsOf(c *Case) []int {
	if len(p.Counts) == 0 {
		return []int{All}
	}
	if !c.offCurve {
		return p.Counts
	}
	return slices.DeleteFunc(slices.Clone(p.Counts), func(count int) bool { return count != All && count < len(c.Needs) })
}

// Jobs yields the shard's trials. Each repeat is whole before the next begins, so a stopped run covers the most cases.
func (p *Plan) Jobs() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		var picker picker
		for repeat := range p.Repeat {
			for _, c := range p.Selected {
				if p.inShard(c) && !p.yieldCase(c, repeat, &picker, yield) {
					return
				}
			}
		}
	}
}

func (p *Plan) yieldCase(c *Case, repeat int, picker *picker, yield func(Job) bool) bool {
	var ranked []ranked
	if len(p.Counts) > 0 {
		ranked = picker.rank(p, c, repeat)
	}
	for _, count := range p.countsOf(c) {
		var entries []*entry
		if len(p.Counts) > 0 {
			entries = take(ranked, cmp.Or(count, len(c.Tools)))
		} else {
			entries = p.catalog.include(c.Tools)
		}
		for v := range len(p.Variants) + 1 {
			job := Job{Case: c, Variant: p.variantName(v), Count: count, Repeat: repeat}
			job.Offered, job.Indexes = p.catalog.resolve(entries, v)
			for _, job.Model = range p.modelsOf(c) {
				if !yield(job) {
					return false
				}
			}
		}
	}
	return true
}

func (p *Plan) variantName(v int) string {
	if v == 0 {
		return runfile.BaseVariant
	}
	return p.Variants[v-1].Name
}
