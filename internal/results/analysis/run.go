package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Run gathers one run, whole or in shards. Its zero value is ready for Add.
type Run struct {
	// Header is the first shard's, or nil before any line.
	Header *runfile.Header

	shards           map[int]*shard
	current          *shard
	tools            []*runfile.Tool
	cases            map[caseKey]*runfile.Case
	arms             map[Arm]*arm
	failing, passing sample
	imported         bool
	// repeats is the most that any case has.
	repeats int
	// warnings holds those of every shard, each once.
	warnings []string
	// servers holds, by name, the server of each tool that has one.
	servers map[string]string
	// toolHashes stands for each definition, by its index.
	toolHashes []uint64
	// revision is the run's own base side, and baseAtRevision the same as a run with no trial. Both may be nil.
	revision       *runfile.Revision
	baseAtRevision *Run
}

type caseKey struct{ suite, id string }

func keyOf(c *runfile.Case) caseKey { return caseKey{c.Suite, c.ID} }

// maxToolIndex keeps a damaged file from asking for a vast table.
const maxToolIndex = 1 << 24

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
		if r.cases[keyOf(line)] == nil {
			r.cases[keyOf(line)] = line
		}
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
	r.servers = map[string]string{}
	r.arms = map[Arm]*arm{}
	r.failing.limit = MaxFailingSamples
	r.passing.limit = MaxPassingSamples
}

func (r *Run) keepWarnings(header *runfile.Header) {
	for _, warning := range header.Warnings {
		if !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
}

func (r *Run) addTool(t *runfile.Tool) error {
	if t.Index < 0 || t.Index > maxToolIndex {
		return fmt.Errorf("the tool index %d is out of range", t.Index)
	}
	for len(r.tools) <= t.Index {
		r.tools = append(r.tools, nil)
		r.toolHashes = append(r.toolHashes, 0)
	}
	r.tools[t.Index] = t
	r.toolHashes[t.Index] = xxhash.Sum64(t.Definition)
	if t.Server != "" {
		r.servers[t.Name] = t.Server
	}
	return nil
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
	c := r.caseFor(t)
	a := r.armFor(Arm{t.Model, cmp.Or(t.Variant, runfile.BaseVariant)})
	in := a.cellFor(t)
	in.add(c, t, r.noteOffer(a, t.Tools))
	a.count(r, c, t)
	a.mock = a.mock || t.Mock
	a.searches = a.searches || usesSearch(t)
	r.imported = r.imported || t.Imported
	r.sampleOf(t.Status).offer(position{c, a.Arm, in.level}, t)
	return nil
}

// caseFor returns a trial's case, and makes up a bare one where the file has no line for it.
func (r *Run) caseFor(t *runfile.Trial) *runfile.Case {
	key := caseKey{t.Suite, t.Case}
	if r.cases[key] == nil {
		r.cases[key] = &runfile.Case{Index: len(r.cases), Suite: t.Suite, ID: t.Case}
	}
	return r.cases[key]
}

func (r *Run) sampleOf(status runfile.Status) *sample {
	if status == runfile.Pass {
		return &r.passing
	}
	return &r.failing
}

func byPlace(a, b *runfile.Case) int {
	if a.Index != b.Index {
		return a.Index - b.Index
	}
	return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.ID, b.ID))
}

func (r *Run) toolName(index int) string {
	if index < 0 || index >= len(r.tools) || r.tools[index] == nil {
		return ""
	}
	return r.tools[index].Name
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

// errors counts the trials with no verdict, besides those at a count that was refused for its size.
func (r *Run) errors() int {
	errors := 0
	for _, a := range r.arms {
		for _, c := range a.cells {
			errors += r.errorsIn(a, c)
		}
	}
	return errors
}

func (r *Run) errorsIn(a *arm, c *cell) int {
	errors := 0
	for _, in := range c.strata {
		errors += int(in.errors)
	}
	if r.refused(a, c) {
		errors -= c.tooLarge
	}
	return errors
}
