// Package analysis turns a run's lines into rates, gates and breakdowns. It
// holds tallies and a bounded sample of trials, and no result depends on the
// order in which trials or shards arrive.
package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unique"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// ScoreNames lists the pass rate and the scores, in the order that tallies have them.
var ScoreNames = [...]string{"pass", "selection", "valid", "arguments", "parallel"}

// The places in ScoreNames that rules refer to.
const (
	passScore  = 0
	validScore = 2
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
}

type caseKey struct{ suite, id string }

func keyOf(c *runfile.Case) caseKey { return caseKey{c.Suite, c.ID} }

type shard struct {
	planned, trials int
	end             *runfile.End
}

// Arm is one model with one variant of the definitions.
type Arm struct {
	Model   string `json:"model"`
	Variant string `json:"variant"`
}

// String leaves out the variant where it is the base.
func (a Arm) String() string {
	if a.Variant == runfile.BaseVariant {
		return a.Model
	}
	return a.Model + " / " + a.Variant
}

type arm struct {
	Arm
	// all is the level that was given as "all", or 0.
	all int
	// cells is keyed by tool count, with 0 for each case's own.
	cells map[int]*cell
	mock  bool
	counters
}

type cell struct {
	level, toolCount         int
	trials, errors, tooLarge int
	expected, made           int
	usage                    runfile.Usage
	latencies, firstCalls    []float32
	strata                   map[*runfile.Case]*stratum
}

// tally is a stats.Tally in half the memory.
type tally struct{ passes, repeats int32 }

func (t *tally) add(passed bool) {
	if t.repeats++; passed {
		t.passes++
	}
}

func (t tally) plus(other tally) tally {
	return tally{t.passes + other.passes, t.repeats + other.repeats}
}

func (t tally) wide() stats.Tally { return stats.Tally{Passes: int(t.passes), Repeats: int(t.repeats)} }

// stratum is one case in one cell.
type stratum struct {
	scores [len(ScoreNames)]tally
	// tooLarge counts those of the errors that are refusals for size.
	errors, tooLarge int32
	// reason is that of the earliest repeat that failed or, if none did, that had an error.
	reasonRank int32
	reason     unique.Handle[Reason]
	draws      []draw
}

// Reason is the first thing that went wrong in a trial.
type Reason struct{ Kind, Tool, Message string }

// draw is one repeat. first and all stand for its replies, and are 0 where those have no ids.
type draw struct {
	first, all uint64
	replies    uint16
	passed     bool
}

// maxToolIndex keeps a damaged file from asking for a vast table.
const maxToolIndex = 1 << 24

// Add is the sink for the run's lines.
func (r *Run) Add(line runfile.Line) error {
	if header, ok := line.(*runfile.Header); ok {
		return r.open(header)
	}
	if r.current == nil || r.current.end != nil {
		return errors.New("a line stands outside any run")
	}
	switch line := line.(type) {
	case *runfile.Tool:
		if line.Index < 0 || line.Index > maxToolIndex {
			return fmt.Errorf("the tool index %d is out of range", line.Index)
		}
		r.tools = append(r.tools, make([]*runfile.Tool, max(0, line.Index+1-len(r.tools)))...)
		r.tools[line.Index] = line
	case *runfile.Case:
		if r.cases[keyOf(line)] == nil {
			r.cases[keyOf(line)] = line
		}
	case *runfile.Trial:
		return r.addTrial(line)
	case *runfile.End:
		r.current.end = line
	}
	return nil
}

func (r *Run) open(header *runfile.Header) error {
	if r.Header == nil {
		r.Header, r.shards, r.cases, r.arms = header, map[int]*shard{}, map[caseKey]*runfile.Case{}, map[Arm]*arm{}
		r.failing.limit, r.passing.limit = MaxFailingSamples, MaxPassingSamples
	}
	switch first := r.Header; {
	case header.Fingerprint != first.Fingerprint:
		return errors.New("this is another run than the one before it, with other suites, models or settings; only shards of one run merge, and `compare` takes two runs")
	case header.Shard.Of != first.Shard.Of:
		return fmt.Errorf("this run is split %d ways, and the one before it %d", max(header.Shard.Of, 1), max(first.Shard.Of, 1))
	case r.shards[header.Shard.Index] != nil && header.Shard.Of == 0:
		return errors.New("the run is given twice")
	case r.shards[header.Shard.Index] != nil:
		return fmt.Errorf("shard %d/%d is given twice", header.Shard.Index, header.Shard.Of)
	}
	// A gate that any shard was given holds for the whole.
	merged := *r.Header
	if header.MinPass != nil && (merged.MinPass == nil || *header.MinPass > *merged.MinPass) {
		merged.MinPass = header.MinPass
	}
	if header != r.Header {
		merged.Unrecorded += header.Unrecorded
	}
	merged.AwaitsBaseline = merged.AwaitsBaseline || header.AwaitsBaseline
	r.Header, r.current = &merged, &shard{planned: header.Planned}
	r.shards[header.Shard.Index] = r.current
	return nil
}

func (r *Run) addTrial(t *runfile.Trial) error {
	if t.Status != runfile.Pass && t.Status != runfile.Fail && t.Status != runfile.Error {
		return fmt.Errorf("a trial has the status %q", t.Status)
	}
	if r.current.trials++; r.current.trials > r.current.planned && r.current.planned > 0 {
		return errors.New("the run holds more trials than it planned, so some are there twice")
	}
	c := r.cases[caseKey{t.Suite, t.Case}]
	if c == nil {
		c = &runfile.Case{Index: len(r.cases), Suite: t.Suite, ID: t.Case}
		r.cases[keyOf(c)] = c
	}
	a, in := r.cellFor(t)
	s := in.strata[c]
	if s == nil {
		s = new(stratum)
		in.strata[c] = s
	}
	r.imported, a.mock = r.imported || t.Imported, a.mock || t.Mock
	if !c.OffCurve {
		in.add(t)
	}
	in.toolCount = max(in.toolCount, t.ToolCount)
	if isTooLarge(t) {
		in.tooLarge++
		s.tooLarge++
	}
	s.add(t)
	a.count(r, c, t)
	place := position{c, a.Arm, in.level}
	if t.Status == runfile.Pass {
		r.passing.offer(place, t)
	} else {
		r.failing.offer(place, t)
	}
	return nil
}

// twinOf returns the cell that one of another arm's is compared with. Each side's "all" is paired, whatever it came to.
func (a *arm) twinOf(other *arm, c *cell) *cell {
	if c.level == other.all && a.cells[a.all] != nil {
		return a.cells[a.all]
	}
	return a.cells[c.level]
}

func (r *Run) cellFor(t *runfile.Trial) (*arm, *cell) {
	key, level := Arm{t.Model, cmp.Or(t.Variant, runfile.BaseVariant)}, t.ToolCount
	if t.AllTools {
		level = 0
	}
	a := r.arms[key]
	if a == nil {
		a = &arm{Arm: key, all: r.Header.All, cells: map[int]*cell{}, counters: newCounters()}
		r.arms[key] = a
	}
	if a.cells[level] == nil {
		a.cells[level] = &cell{level: level, strata: map[*runfile.Case]*stratum{}}
	}
	return a, a.cells[level]
}

func (c *cell) add(t *runfile.Trial) {
	c.trials++
	if t.Status == runfile.Error {
		c.errors++
		return
	}
	c.usage, c.latencies = c.usage.Plus(t.Usage), append(c.latencies, float32(t.LatencyMS))
	if t.FirstCallMS > 0 {
		c.firstCalls = append(c.firstCalls, float32(t.FirstCallMS))
	}
	c.expected += len(t.Expected)
	eachTool(t, func(_ string, expected, called int) { c.made += min(expected, called) })
}

func (s *stratum) add(t *runfile.Trial) {
	if rank := rankOf(t); t.Status != runfile.Pass && (s.reasonRank == 0 || rank < s.reasonRank) {
		s.reasonRank, s.reason = rank, unique.Make(reasonOf(t))
	}
	if t.Status == runfile.Error {
		s.errors++
		return
	}
	s.scores[0].add(t.Status == runfile.Pass)
	for i, score := range [...]*bool{t.Selection, t.Valid, t.Arguments, t.Parallel} {
		if score != nil {
			s.scores[i+1].add(*score)
		}
	}
	d := draw{replies: uint16(len(t.Replies)), passed: t.Status == runfile.Pass}
	for _, reply := range t.Replies {
		if reply.ID != "" {
			d.all = d.all*31 + xxhash.Sum64String(reply.ID)
			d.first = cmp.Or(d.first, d.all)
		}
	}
	s.draws = append(s.draws, d)
}

// rankOf orders the trials of a stratum by which is the best to show. It is above 0.
func rankOf(t *runfile.Trial) int32 {
	if t.Status == runfile.Error {
		return 1<<30 + int32(t.Repeat)
	}
	return 1 + int32(t.Repeat)
}

func reasonOf(t *runfile.Trial) Reason {
	const longest = 240
	switch {
	case t.Error != nil:
		return Reason{Kind: t.Error.Kind, Message: phrase.Clip(t.Error.Message, 2*longest)}
	case len(t.Faults) > 0:
		return Reason{string(t.Faults[0].Kind), t.Faults[0].Tool, phrase.Clip(t.Faults[0].Message, longest)}
	}
	return Reason{Kind: string(t.Status)}
}

func (s *stratum) why() Reason {
	if s.reasonRank == 0 {
		return Reason{}
	}
	return s.reason.Value()
}

// orderedArms returns the arms in the order that the user gave models and variants.
func (r *Run) orderedArms() []*arm {
	place := func(a *arm) (model, variant int) {
		return slices.IndexFunc(r.Header.Models, func(m runfile.Model) bool { return m.Name == a.Model }), slices.Index(r.Header.Variants, a.Variant)
	}
	return slices.SortedFunc(maps.Values(r.arms), func(a, b *arm) int {
		aModel, aVariant := place(a)
		bModel, bVariant := place(b)
		return cmp.Or(aModel-bModel, cmp.Compare(a.Model, b.Model), aVariant-bVariant, cmp.Compare(a.Variant, b.Variant))
	})
}

func (a *arm) orderedCells() []*cell {
	return slices.SortedFunc(maps.Values(a.cells), func(x, y *cell) int { return cmp.Or(x.toolCount-y.toolCount, x.level-y.level) })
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

// Gaps says what keeps the run from being whole: missing shards, and files that are torn or were stopped.
func (r *Run) Gaps(oneShard bool) []string {
	var gaps, missing []string
	of := r.Header.Shard.Of
	for index := 1; index <= of && !oneShard && len(missing) < 20; index++ {
		if r.shards[index] == nil {
			missing = append(missing, fmt.Sprintf("%d/%d", index, of))
		}
	}
	if len(missing) > 0 {
		gaps = append(gaps, "partial: missing shard "+phrase.Some(missing, 10))
	}
	for _, index := range slices.Sorted(maps.Keys(r.shards)) {
		s, name := r.shards[index], "the run"
		if of > 0 {
			name = fmt.Sprintf("shard %d/%d", index, of)
		}
		progress := fmt.Sprintf("%d of %d trials", s.trials, max(s.planned, s.trials))
		switch {
		case s.end == nil:
			gaps = append(gaps, fmt.Sprintf("partial: %s is unfinished, with %s and no closing line", name, progress))
		case s.end.Stopped != "":
			gaps = append(gaps, fmt.Sprintf("partial: %s stopped after %s: %s", name, progress, s.end.Stopped))
		case s.trials < max(s.planned, s.end.Trials):
			gaps = append(gaps, fmt.Sprintf("partial: %s holds only %s", name, progress))
		}
	}
	if len(gaps) == 0 && len(r.arms) == 0 && !oneShard {
		return []string{"the run holds no trial"}
	}
	return gaps
}

func isTooLarge(t *runfile.Trial) bool {
	return t.Status == runfile.Error && t.Error != nil && t.Error.Kind == string(wire.TooLarge)
}

// stratumOf returns a case's part of the cell, or nil. The cell and the case may be nil.
func (c *cell) stratumOf(each *runfile.Case) *stratum {
	if c == nil {
		return nil
	}
	return c.strata[each]
}

// allTrials counts the cell's trials with those that are off the curve.
func (c *cell) allTrials() int {
	trials := 0
	for _, in := range c.strata {
		trials += in.trials()
	}
	return trials
}

func (s *stratum) trials() int { return int(s.scores[passScore].repeats + s.errors) }

func (s *stratum) failsMostly() bool {
	return 2*s.scores[passScore].passes < s.scores[passScore].repeats
}

// refusedShare is the share of the trials that the server refused for their size. The stratum may be nil.
func (s *stratum) refusedShare() float64 {
	if s == nil {
		return 0
	}
	return float64(s.tooLarge) / float64(s.trials())
}

// errors counts the trials with no verdict, besides those at a count that was refused for its size.
func (r *Run) errors() int {
	errors := 0
	for _, a := range r.arms {
		for _, c := range a.cells {
			for _, in := range c.strata {
				errors += int(in.errors)
			}
			if r.refused(a, c) {
				errors -= c.tooLarge
			}
		}
	}
	return errors
}

// missingTrials counts what the shards that are here planned, and do not hold.
func (r *Run) missingTrials() int {
	missing := 0
	for _, s := range r.shards {
		missing += max(s.planned-s.trials, 0)
	}
	return missing
}

// answerCounts returns how many answers the run took, and how many of them a recording gave.
func (r *Run) answerCounts() (answers, stored int) {
	for _, s := range r.shards {
		if s.end != nil {
			answers += s.end.Answers
			stored += s.end.StoredAnswers
		}
	}
	return answers, stored
}

// baselineOutcome returns what the baseline that the run was given came to, or nil.
func (r *Run) baselineOutcome() *runfile.BaselineOutcome {
	for _, s := range r.shards {
		if s.end != nil && s.end.Baseline != nil {
			return s.end.Baseline
		}
	}
	return nil
}
