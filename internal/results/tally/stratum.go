package tally

import (
	"math"
	"slices"
	"unique"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// ScoreNames lists the pass rate and the scores, in the order that tallies have them.
var ScoreNames = [...]string{"pass", "selection", "valid", "arguments", "parallel", "retrieved"}

// The places in ScoreNames.
const (
	Pass = iota
	Selection
	Valid
	Arguments
	Parallel
	Retrieved
)

// Stratum is one case in one cell.
type Stratum struct {
	Totals Totals
	// Differences holds those of all repeats, the most harmful first.
	Differences []Difference

	scores [len(ScoreNames)]smallTally
	// tooLarge counts those of the errors that are refusals for size.
	errors, tooLarge int32
	// reason is that of the earliest repeat that failed or, if none did, that had an error.
	reasonRank int32
	reason     unique.Handle[Reason]
	// atFault names the tools that its failed trials wanted or called, sorted.
	atFault []string
	repeats []repeat
}

// smallTally is a stats.Tally in half the memory.
type smallTally struct{ passes, repeats int32 }

// Totals sums what the trials with a verdict took. Whole numbers give the same sum in any order.
type Totals struct {
	Usage        runfile.Usage
	Requests     int
	Microseconds int64
}

// Add takes a trial, whose tools list stands for.
func (s *Stratum) Add(t *runfile.Trial, list uint64) {
	if t.Status != runfile.Pass {
		s.keepReason(t)
	}
	if t.Status == runfile.Fail {
		s.keepTools(t)
		s.keepDifferences(t)
	}
	if isTooLarge(t) {
		s.tooLarge++
	}
	if t.Status == runfile.Error {
		s.errors++
		return
	}
	added := repeatOf(t, list)
	s.repeats = append(s.repeats, added)
	for score := range s.scores {
		s.scores[score].repeats += int32(added.applies >> score & 1)
		s.scores[score].passes += int32(added.earned >> score & 1)
	}
	s.Totals.Usage = s.Totals.Usage.Plus(t.Usage)
	s.Totals.Requests += len(t.Replies)
	s.Totals.Microseconds += int64(math.Round(t.LatencyMS * 1000))
}

func (s *Stratum) keepReason(t *runfile.Trial) {
	if rank := Rank(t); s.reasonRank == 0 || rank < s.reasonRank {
		s.reasonRank = rank
		s.reason = unique.Make(ReasonOf(t))
	}
}

func (s *Stratum) keepTools(t *runfile.Trial) {
	const most = 32 // a model can make up any number of names
	for name := range ToolUses(t) {
		name = phrase.Clip(name, LongestName)
		if at, known := slices.BinarySearch(s.atFault, name); !known {
			s.atFault = slices.Insert(s.atFault, at, name)
		}
	}
	s.atFault = s.atFault[:min(len(s.atFault), most)]
}

// Score returns the tally of one of ScoreNames.
func (s *Stratum) Score(score int) stats.Tally {
	return stats.Tally{Passes: int(s.scores[score].passes), Repeats: int(s.scores[score].repeats)}
}

// Verdicts is the tally of the pass rate.
func (s *Stratum) Verdicts() stats.Tally { return s.Score(Pass) }

// Errors counts the trials with no verdict.
func (s *Stratum) Errors() int { return int(s.errors) }

// TooLarge counts those of the errors that are refusals for size.
func (s *Stratum) TooLarge() int { return int(s.tooLarge) }

// Trials counts those with a verdict and those without.
func (s *Stratum) Trials() int { return int(s.scores[Pass].repeats + s.errors) }

// HasVerdict reports whether any repeat passed or failed. The stratum may be nil.
func (s *Stratum) HasVerdict() bool { return s != nil && s.scores[Pass].repeats > 0 }

// FailsMostly reports whether more repeats failed than passed.
func (s *Stratum) FailsMostly() bool {
	return 2*s.scores[Pass].passes < s.scores[Pass].repeats
}

// RefusedShare is the share of the trials that the server refused for their size. The stratum may be nil.
func (s *Stratum) RefusedShare() float64 {
	if s == nil {
		return 0
	}
	return float64(s.tooLarge) / float64(s.Trials())
}

// Reason is zero where every repeat passed.
func (s *Stratum) Reason() Reason {
	if s.reasonRank == 0 {
		return Reason{}
	}
	return s.reason.Value()
}

// Reason is the first thing that went wrong in a trial.
type Reason struct {
	Kind, Tool, Message string
	// Wanted is the tool in whose place Tool was called, and Path the argument at fault.
	Wanted, Path string
	Harmful      bool
}

// ReasonOf takes a trial that did not pass. A harmful fault goes before any other.
func ReasonOf(t *runfile.Trial) Reason {
	switch {
	case t.Error != nil && t.Error.Kind == runfile.ProgramFailed:
		return Reason{Kind: t.Error.Kind, Message: phrase.Clip(t.Error.Message, 16*longest)} // the cause comes last
	case t.Error != nil:
		return Reason{Kind: t.Error.Kind, Message: phrase.Clip(t.Error.Message, 2*longest)}
	case len(t.Faults) > 0:
		byHarm := func(a, b runfile.Fault) int { return reasonFor(a).Harm() - reasonFor(b).Harm() }
		return reasonFor(slices.MinFunc(t.Faults, byHarm))
	}
	return Reason{Kind: string(t.Status)}
}

// longest is the length of a reason's message.
const longest = 240

func reasonFor(fault runfile.Fault) Reason {
	reason := Reason{Kind: string(fault.Kind), Tool: fault.Tool, Message: phrase.Clip(fault.Message, longest)}
	reason.Harmful = fault.IsHarmful()
	reason.Path = phrase.Clip(fault.Path, LongestName)
	if fault.Kind == runfile.WrongTool {
		reason.Wanted = fault.Want
	}
	return reason
}

// Rank orders the trials of a stratum by which is the best to show. It is above 0.
func Rank(t *runfile.Trial) int32 {
	if t.Status == runfile.Error {
		return 1<<30 + int32(t.Repeat)
	}
	if !slices.ContainsFunc(t.Faults, runfile.Fault.IsHarmful) {
		return 1<<29 + int32(t.Repeat)
	}
	return 1 + int32(t.Repeat)
}
