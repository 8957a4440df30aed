package analysis

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// How many whole trials the journals keep between them, besides the samples.
const (
	maxDistinctFailures = 1000
	maxEarlyTrials      = 1500
	maxPassingSides     = 5000
)

// MaxListedTools is how many of the offered tools are worth listing beside a trial.
const MaxListedTools = 64

// journal notes every trial of an arm in a few bytes, so that whatever is counted from it is true of them all.
type journal struct {
	entries []entry
	gists   []*Gist
	known   map[string]int32
	// distinct keeps a trial of each way to fail, and early all the trials of a small run.
	distinct keeper[int32]
	early    keeper[spot]
	// sides keeps a pass of each case at each count. Which of them flipped is known only once all is read.
	sides keeper[spot]

	scratch Gist
	key     []byte
}

type entry struct {
	spot
	gist  int32
	fifth int8
}

func newJournal(h *runfile.Header) *journal {
	arms := max(len(h.Models)*len(h.Variants), 1)
	return &journal{
		known:    map[string]int32{},
		distinct: newKeeper[int32](maxDistinctFailures/arms, MaxListedTools),
		early:    newKeeper[spot](maxEarlyTrials/arms, MaxListedTools),
		sides:    newKeeper[spot](maxPassingSides/arms, 0),
	}
}

func (l *journal) add(r *Run, each *runfile.Case, t *runfile.Trial, fifth int) {
	at := spot{c: each, level: int32(t.ToolCount), repeat: int32(t.Repeat)}
	if t.AllTools {
		at.level = 0
	}
	gist := l.gistOf(r, each, t)
	l.entries = append(l.entries, entry{at, gist, int8(fifth)})
	if t.Status == runfile.Pass {
		l.early.offer(at, claim{1, at}, t)
		l.sides.offer(spot{c: each, level: at.level}, claim{0, at}, t)
		return
	}
	l.early.offer(at, claim{0, at}, t)
	l.distinct.offer(gist, claim{0, at}, t)
}

func (l *journal) gistOf(r *Run, each *runfile.Case, t *runfile.Trial) int32 {
	l.scratch.read(r, each, t)
	l.key = l.scratch.appendKey(l.key[:0])
	if index, known := l.known[string(l.key)]; known {
		return index
	}
	index := int32(len(l.gists))
	l.known[string(l.key)] = index
	l.gists = append(l.gists, l.scratch.clone())
	return index
}

// Record is one trial.
type Record struct {
	Case *runfile.Case
	// Column is the index of its cell.
	Column, Repeat int
	// Fifth indexes PositionNames, or is -1 where the trial is in no such group.
	Fifth int
	Gist  *Gist
	// Trial is the whole trial, with long texts clipped, or nil past the limits on what is kept.
	Trial *runfile.Trial
}

// Records returns every trial, by arm, case, count and repeat.
func (s *Summary) Records() []Record {
	columns := map[*cell]int{}
	for column := range s.Cells {
		columns[s.Cells[column].source] = column
	}
	var records []Record
	for _, a := range s.run.orderedArms() {
		if a.journal == nil {
			continue
		}
		kept := s.run.keptTrials(a)
		entries := slices.Clone(a.journal.entries)
		slices.SortFunc(entries, func(x, y entry) int { return x.compare(y.spot) })
		records = slices.Grow(records, len(entries))
		for _, e := range entries {
			records = append(records, Record{
				Case:   e.c,
				Column: columns[a.cells[int(e.level)]],
				Repeat: int(e.repeat),
				Fifth:  int(e.fifth),
				Gist:   a.journal.gists[e.gist],
				Trial:  kept[e.spot],
			})
		}
	}
	return records
}

func (r *Run) keptTrials(a *arm) map[spot]*runfile.Trial {
	kept := map[spot]*runfile.Trial{}
	// These come first, as any other copy of a trial lists more of its tools.
	a.journal.sides.copyTo(kept)
	for _, sampled := range []*sample{&r.failing, &r.passing} {
		for p, t := range sampled.trials {
			if p.arm == a.Arm {
				kept[spot{p.c, int32(p.level), int32(t.Repeat)}] = t
			}
		}
	}
	a.journal.distinct.copyTo(kept)
	a.journal.early.copyTo(kept)
	return kept
}

// Tools returns the definitions that the run offered, in the order of their indexes.
func (s *Summary) Tools() []*runfile.Tool {
	return slices.DeleteFunc(slices.Clone(s.run.tools), func(t *runfile.Tool) bool { return t == nil })
}

// Twins returns the baseline's case for each of the run's that has one.
func (b *Baseline) Twins() map[*runfile.Case]*runfile.Case { return maps.Clone(b.twins) }

// TwinColumn returns the column of other's in which an arm is compared with one of s's columns, or -1.
// other is s itself, or its baseline's summary.
func (s *Summary) TwinColumn(column int, other *Summary, against Arm) int {
	own := &s.Cells[column]
	base := other.run.arms[against]
	if base == nil {
		return -1
	}
	twin := base.twinOf(s.run.arms[own.Arm], own.source)
	return slices.IndexFunc(other.Cells, func(c Cell) bool { return c.source == twin })
}
