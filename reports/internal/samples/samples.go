// Package samples keeps what a report shows of single trials: the outcome of each in a few bytes, and a bounded
// number of whole ones. What it keeps does not depend on the order of the trials.
package samples

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// How many whole trials are kept for the rows: one for each case and cell, in the order of the cases.
const (
	MaxFailing = 2000
	maxPassing = 1000
)

// How many more the arms keep between them, for the page.
const (
	maxDistinctFailures = 1000
	maxEarlyTrials      = 1500
	maxPassingSides     = 5000
)

// MaxListedTools is how many of the offered tools are worth listing beside a trial.
const MaxListedTools = 64

// Store gathers the samples of one run.
type Store struct {
	failing, passing shortlist[square]
	arms             map[*tally.Series]*armLog
}

// NewStore returns an empty one.
func NewStore() *Store {
	return &Store{
		failing: newShortlist[square](MaxFailing, math.MaxInt),
		passing: newShortlist[square](maxPassing, math.MaxInt),
		arms:    map[*tally.Series]*armLog{},
	}
}

// armLog notes every trial of an arm, so that whatever is counted from it is true of them all.
type armLog struct {
	entries []entry
	known   map[string]*Outcome
	// distinct keeps a trial of each way to fail, and early all the trials of a small run.
	distinct shortlist[*Outcome]
	early    shortlist[place]
	// sides keeps a pass of each case at each count. Which of them flipped is known only once all is read.
	sides shortlist[square]

	scratch Outcome
	key     []byte
}

type entry struct {
	square
	outcome       *Outcome
	repeat, fifth int32
}

func newArmLog(h *runfile.Header) *armLog {
	arms := max(len(h.Models)*len(h.Variants), 1)
	return &armLog{
		known:    map[string]*Outcome{},
		distinct: newShortlist[*Outcome](maxDistinctFailures/arms, MaxListedTools),
		early:    newShortlist[place](maxEarlyTrials/arms, MaxListedTools),
		sides:    newShortlist[square](maxPassingSides/arms, 0),
	}
}

// Add takes a trial that its run has tallied.
func (s *Store) Add(c *runfile.Case, cell *tally.Cell, t *runfile.Trial) {
	at := square{c, cell}
	s.rowsOf(t.Status).offer(at, priority{at, 0, tally.Rank(t)}, t)
	if s.arms[cell.Series] == nil {
		s.arms[cell.Series] = newArmLog(cell.Series.Run.Header)
	}
	s.arms[cell.Series].add(at, t)
}

func (s *Store) rowsOf(status runfile.Status) *shortlist[square] {
	if status == runfile.Pass {
		return &s.passing
	}
	return &s.failing
}

func (l *armLog) add(at square, t *runfile.Trial) {
	run := at.cell.Series.Run
	repeat := int32(t.Repeat)
	outcome := l.outcomeOf(run, at.c, t)
	l.entries = append(l.entries, entry{at, outcome, repeat, int32(breakdown.FifthOf(run, t))})
	if t.Status == runfile.Pass {
		l.early.offer(place{at, repeat}, priority{at, 1, repeat}, t)
		l.sides.offer(at, priority{at, 0, repeat}, t)
		return
	}
	l.early.offer(place{at, repeat}, priority{at, 0, repeat}, t)
	l.distinct.offer(outcome, priority{at, 0, repeat}, t)
}

func (l *armLog) outcomeOf(run *tally.Run, c *runfile.Case, t *runfile.Trial) *Outcome {
	l.scratch.read(run, c, t)
	l.key = l.scratch.appendKey(l.key[:0])
	if l.known[string(l.key)] == nil {
		l.known[string(l.key)] = l.scratch.clone()
	}
	return l.known[string(l.key)]
}

// Trim brings the rows' samples down to their limits. Call it between the last Add and the first OfRow.
func (s *Store) Trim() {
	s.failing.trim()
	s.passing.trim()
}

// OfRow returns a trial to show for a case in a cell, or nil past the limits.
func (s *Store) OfRow(c *runfile.Case, cell *tally.Cell, status runfile.Status) *runfile.Trial {
	return s.rowsOf(status).held[square{c, cell}].trial
}

// Record is one trial.
type Record struct {
	Case *runfile.Case
	// Column is the index of its cell.
	Column, Repeat int
	// Fifth indexes [breakdown.PositionNames], or is -1 where the trial is in no such group.
	Fifth   int
	Outcome *Outcome
	// Trial is the whole trial, with long texts clipped, or nil past the limits on what is kept.
	Trial *runfile.Trial
}

// Records returns every trial of a run, by arm, case, count and repeat.
func (s *Store) Records(run *tally.Run) []Record {
	cells := run.Cells()
	kept := s.keptTrials()
	var records []Record
	for _, a := range run.Arms() {
		entries := slices.Clone(s.arms[a].entries)
		slices.SortFunc(entries, func(x, y entry) int { return cmp.Or(x.compare(y.square), int(x.repeat-y.repeat)) })
		records = slices.Grow(records, len(entries))
		for _, e := range entries {
			records = append(records, Record{
				Case:    e.c,
				Column:  slices.Index(cells, e.cell),
				Repeat:  int(e.repeat),
				Fifth:   int(e.fifth),
				Outcome: e.outcome,
				Trial:   kept[place{e.square, e.repeat}],
			})
		}
	}
	return records
}

func (s *Store) keptTrials() map[place]*runfile.Trial {
	kept := map[place]*runfile.Trial{}
	// These come first, as any other copy of a trial lists more of its tools.
	for _, log := range s.arms {
		log.sides.copyTo(kept)
	}
	s.failing.copyTo(kept)
	s.passing.copyTo(kept)
	for _, log := range s.arms {
		log.distinct.copyTo(kept)
		log.early.copyTo(kept)
	}
	return kept
}
