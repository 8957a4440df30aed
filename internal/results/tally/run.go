// Package tally counts a run's lines, whole or in shards. It judges nothing, and keeps no trial.
//
// An [Arm] is a model with a variant. Its [Series] has a [Cell] for each tool count, and that a [Stratum] for each
// case. Other packages only read them.
//
// Each shard's lines must come in their file's order: a header, each tool before its use, and perhaps an end.
// No tally depends on the order of trials or shards.
package tally

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Run gathers one run. Its zero value is ready for Add.
type Run struct {
	// Header is the first shard's, or nil before any line.
	Header *runfile.Header
	// Cases is in the order of [CompareCases].
	Cases    []*runfile.Case
	ByArm    map[Arm]*Series
	Imported bool
	// Warnings holds those of every shard, each once.
	Warnings []string
	// Servers holds, by name, the server of each tool that has one.
	Servers map[string]string
	// Revision is the run's own base side, and AtRevision the same as a run with no trial. Both may be nil.
	Revision   *runfile.Revision
	AtRevision *Run

	shards  map[int]*shard
	current *shard
	cases   map[caseKey]*runfile.Case
	// repeats is the most that any case has.
	repeats int
	// tools and toolHashes go by a definition's index.
	tools      []*runfile.Tool
	toolHashes []uint64
}

type caseKey struct{ suite, id string }

// Add is the sink for the run's lines.
func (r *Run) Add(line runfile.Line) error {
	if header, ok := line.(*runfile.Header); ok {
		r.keepWarnings(header)
		return r.openShard(header)
	}
	if r.current == nil || r.current.end != nil {
		return errors.New("a line stands outside any run")
	}
	switch line := line.(type) {
	case *runfile.Tool:
		return r.addTool(line)
	case *runfile.Case:
		r.addCase(line)
	case *runfile.Trial:
		return r.addTrial(line)
	case *runfile.Revision:
		return r.addRevision(line)
	case *runfile.End:
		r.current.end = line
	}
	return nil
}

func (r *Run) begin(header *runfile.Header) {
	r.Header = header
	r.shards = map[int]*shard{}
	r.cases = map[caseKey]*runfile.Case{}
	r.Servers = map[string]string{}
	r.ByArm = map[Arm]*Series{}
}

func (r *Run) keepWarnings(header *runfile.Header) {
	for _, warning := range header.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func (r *Run) addCase(c *runfile.Case) {
	if r.Case(c.Suite, c.ID) != nil {
		return
	}
	r.cases[caseKey{c.Suite, c.ID}] = c
	at, _ := slices.BinarySearchFunc(r.Cases, c, CompareCases)
	r.Cases = slices.Insert(r.Cases, at, c)
}

func (r *Run) addTrial(t *runfile.Trial) error {
	if t.Status != runfile.Pass && t.Status != runfile.Fail && t.Status != runfile.Error {
		return fmt.Errorf("a trial has the status %q", t.Status)
	}
	r.current.trials++
	r.repeats = max(r.repeats, t.Repeat+1)
	if r.Header.Auto == nil && r.current.planned > 0 && r.current.trials > r.current.planned {
		return errors.New("the run holds more trials than it planned, so some are there twice")
	}
	c, in := r.Locate(t)
	a := in.Series
	in.add(c, t, a.noteOffer(t.Tools))
	a.Mock = a.Mock || t.Mock
	a.Searches = a.Searches || usesSearch(t)
	r.Imported = r.Imported || t.Imported
	return nil
}

// Locate returns a trial's case and cell. It makes up a bare case where the file has no line for it.
func (r *Run) Locate(t *runfile.Trial) (*runfile.Case, *Cell) {
	if r.Case(t.Suite, t.Case) == nil {
		r.addCase(&runfile.Case{Index: len(r.cases), Suite: t.Suite, ID: t.Case})
	}
	arm := Arm{t.Model, cmp.Or(t.Variant, runfile.BaseVariant)}
	return r.Case(t.Suite, t.Case), r.seriesFor(arm).cellFor(t)
}

// addRevision takes the base side of a gate that has no baseline. Its trials are confirmations, and in no rate.
func (r *Run) addRevision(line *runfile.Revision) error {
	base := new(Run)
	base.begin(r.Header)
	var indexes []int
	for _, t := range line.Tools {
		if t == nil {
			return errors.New("the revision has a tool that is null")
		}
		if err := base.addTool(t); err != nil {
			return err
		}
		indexes = append(indexes, t.Index)
	}
	for _, c := range line.Cases {
		if c != nil && r.Case(c.Suite, c.ID) != nil {
			base.addCase(c)
		}
	}
	for _, model := range r.Header.Models {
		base.seriesFor(Arm{model.Name, runfile.BaseVariant}).noteOffer(indexes)
	}
	r.Revision = line
	r.AtRevision = base
	return nil
}

// Unasked reports whether the run asked nothing, as no request differs from its revision's.
func (r *Run) Unasked() bool { return r.Revision != nil && r.Revision.Unchanged }

// Case returns nil where the run has none of that name.
func (r *Run) Case(suite, id string) *runfile.Case { return r.cases[caseKey{suite, id}] }

// CompareCases orders cases as their suites do.
func CompareCases(a, b *runfile.Case) int {
	if a.Index != b.Index {
		return a.Index - b.Index
	}
	return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.ID, b.ID))
}

// Label names a case, with its suite where the run has several.
func (r *Run) Label(c *runfile.Case) string {
	if len(r.Header.Suites) == 1 {
		return c.ID
	}
	return c.Suite + "/" + c.ID
}

// Repeats is the number that was asked for or, in rounds, the most that any case came to.
func (r *Run) Repeats() int {
	if r.Header.Auto == nil {
		return r.Header.Repeat
	}
	return max(r.repeats, 1)
}

// modelIndex returns a model's place in the header, or -1.
func (r *Run) modelIndex(name string) int {
	return slices.IndexFunc(r.Header.Models, func(m runfile.Model) bool { return m.Name == name })
}

func (r *Run) model(name string) runfile.Model {
	if i := r.modelIndex(name); i >= 0 {
		return r.Header.Models[i]
	}
	return runfile.Model{Name: name}
}

// SettingsOf writes what bears on a model's answers, with no secret in it.
func (r *Run) SettingsOf(name string) string {
	model := r.model(name)
	model.Prices = nil
	model.Params = withhold.Params(model.Params)
	text, _ := jsonx.Marshal(model)
	return string(jsonx.Indent(text))
}

// Errors counts the trials with no verdict, besides those at a count that was refused for its size.
func (r *Run) Errors() int {
	errors := 0
	for _, c := range r.Cells() {
		errors += c.Unanswered()
	}
	return errors
}

// Digest stands for a run's results, and tells whether it is the baseline that another was decided against.
func (r *Run) Digest() string {
	var sum uint64
	for _, a := range r.ByArm {
		for _, each := range a.ByLevel {
			for _, in := range each.Strata {
				sum += uint64(in.scores[Pass].passes)
				for _, d := range in.repeats {
					sum += d.all
				}
			}
		}
	}
	return stable.Hash(r.Header.Fingerprint, strconv.FormatUint(sum, 16))
}
