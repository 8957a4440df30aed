package analysis

import (
	"cmp"
	"slices"
	"unique"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// ScoreNames lists the pass rate and the scores, in the order that tallies have them.
var ScoreNames = [...]string{"pass", "selection", "valid", "arguments", "parallel", "retrieved"}

// The places in ScoreNames.
const (
	passScore = iota
	selectionScore
	validScore
	argumentsScore
	parallelScore
	retrievedScore
)

// stratum is one case in one cell.
type stratum struct {
	scores [len(ScoreNames)]tally
	// tooLarge counts those of the errors that are refusals for size.
	errors, tooLarge int32
	// reason is that of the earliest repeat that failed or, if none did, that had an error.
	reasonRank int32
	reason     unique.Handle[Reason]
	// atFault names the tools that its failed trials wanted or called, sorted.
	atFault []string
	draws   []draw
	spent   spent
}

// add takes a trial, whose tools list stands for.
func (s *stratum) add(t *runfile.Trial, list uint64) {
	if t.Status != runfile.Pass {
		s.keepReason(t)
	}
	if t.Status == runfile.Fail {
		s.keepTools(t)
	}
	if isTooLarge(t) {
		s.tooLarge++
	}
	if t.Status == runfile.Error {
		s.errors++
		return
	}
	s.scores[passScore].add(t.Status == runfile.Pass)
	s.addScore(selectionScore, t.Selection)
	s.addScore(validScore, t.Valid)
	s.addScore(argumentsScore, t.Arguments)
	s.addScore(parallelScore, t.Parallel)
	s.addScore(retrievedScore, t.Retrieved)
	s.spent.add(t)
	s.draws = append(s.draws, drawOf(t, list))
}

// addScore counts a score, unless it does not apply.
func (s *stratum) addScore(score int, earned *bool) {
	if earned != nil {
		s.scores[score].add(*earned)
	}
}

func (s *stratum) keepReason(t *runfile.Trial) {
	if rank := rankOf(t); s.reasonRank == 0 || rank < s.reasonRank {
		s.reasonRank = rank
		s.reason = unique.Make(reasonOf(t))
	}
}

func (s *stratum) keepTools(t *runfile.Trial) {
	const most = 32 // a model can make up any number of names
	for name := range toolUses(t) {
		name = phrase.Clip(name, longestName)
		if at, known := slices.BinarySearch(s.atFault, name); !known {
			s.atFault = slices.Insert(s.atFault, at, name)
		}
	}
	s.atFault = s.atFault[:min(len(s.atFault), most)]
}

func (s *stratum) why() Reason {
	if s.reasonRank == 0 {
		return Reason{}
	}
	return s.reason.Value()
}

func (s *stratum) trials() int { return int(s.scores[passScore].repeats + s.errors) }

// firstRepeats returns the verdicts of so many repeats, from the first on, or all where those have none.
func (s *stratum) firstRepeats(repeats int) stats.Tally {
	var first stats.Tally
	for _, d := range s.draws {
		if int(d.repeat) < repeats {
			first.Add(d.passed)
		}
	}
	return cmp.Or(first, s.scores[passScore].wide())
}

// hasVerdict reports whether any repeat passed or failed. The stratum may be nil.
func (s *stratum) hasVerdict() bool { return s != nil && s.scores[passScore].repeats > 0 }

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

// draw is one repeat. first and all stand for its replies, and are 0 where those have no ids.
type draw struct {
	first, all uint64
	// list stands for the definitions that were offered, in their order.
	list    uint64
	repeat  int32
	replies uint16
	passed  bool
}

func drawOf(t *runfile.Trial, list uint64) draw {
	d := draw{list: list, repeat: int32(t.Repeat), replies: uint16(len(t.Replies)), passed: t.Status == runfile.Pass}
	for _, reply := range t.Replies {
		if reply.ID != "" {
			d.all = d.all*31 + xxhash.Sum64String(reply.ID)
			d.first = cmp.Or(d.first, d.all)
		}
	}
	return d
}

// sameReplies reports whether two repeats were judged on the same replies.
// One may hold fewer, since a trial ends at the step that fails.
func (d draw) sameReplies(other draw) bool {
	if d.first == 0 || d.first != other.first {
		return false
	}
	return d.replies != other.replies || d.all == other.all
}

// Reason is the first thing that went wrong in a trial.
type Reason struct {
	Kind, Tool, Message string
	// Wanted is the tool in whose place Tool was called, and Path the argument at fault.
	Wanted, Path string
}

func reasonOf(t *runfile.Trial) Reason {
	const longest = 240
	switch {
	case t.Error != nil:
		return Reason{Kind: t.Error.Kind, Message: phrase.Clip(t.Error.Message, 2*longest)}
	case len(t.Faults) > 0:
		first := t.Faults[0]
		reason := Reason{Kind: string(first.Kind), Tool: first.Tool, Message: phrase.Clip(first.Message, longest)}
		reason.Path = phrase.Clip(first.Path, longestName)
		if first.Kind == runfile.WrongTool {
			reason.Wanted = first.Want
		}
		return reason
	}
	return Reason{Kind: string(t.Status)}
}

// rankOf orders the trials of a stratum by which is the best to show. It is above 0.
func rankOf(t *runfile.Trial) int32 {
	if t.Status == runfile.Error {
		return 1<<30 + int32(t.Repeat)
	}
	return 1 + int32(t.Repeat)
}
