package page

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
	"github.com/tooltrial/tooltrial/reports/internal/transcript"
)

// The page holds at most this many conversations, and this many bytes of them.
const (
	maxDetails   = 5000
	detailBudget = 12 << 20
)

// detail is a trial's conversation.
type detail struct {
	Turns  []dataTurn `json:"turns,omitempty"`
	Faults []dataNote `json:"faults,omitempty"`
	// Last is the step in which it ended.
	Last int `json:"last,omitempty"`
	// Offered holds the first of the Shown definitions.
	Offered []int `json:"offered,omitempty"`
	Shown   int   `json:"shown"`
}

type dataTurn struct {
	Role string `json:"role"`
	Step int    `json:"step,omitempty"`
	// Parts is the text in pieces, of which every second is at fault.
	Parts []string `json:"parts"`
}

type dataNote struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// The reasons to show a conversation, the strongest first.
const (
	firstOfItsFailure = iota
	sideOfAFlip
	failing
	passing
	onlyInBaseline
)

type candidate struct {
	side   *side
	record *samples.Record
	reason int
}

// addDetails returns the index of each record's conversation, for those that have one.
func (b *builder) addDetails() map[*samples.Record]int {
	indexes := map[*samples.Record]int{}
	size := 0
	for _, each := range b.candidates() {
		if len(b.Details) == maxDetails || size > detailBudget {
			break
		}
		d := detailOf(each.side, each.record)
		size += d.size()
		indexes[each.record] = len(b.Details)
		b.Details = append(b.Details, d)
	}
	for _, s := range b.sides {
		b.sayMissingDetails(s, indexes)
	}
	return indexes
}

func (b *builder) candidates() []candidate {
	flipped := b.flippedSquares()
	type sideOfFlip struct {
		square
		status runfile.Status
	}
	shownSides := map[sideOfFlip]bool{}
	shownOutcomes := map[*samples.Outcome]bool{}
	var all []candidate
	for _, s := range b.sides {
		for i := range s.records {
			record := &s.records[i]
			if record.Trial == nil {
				continue
			}
			own := sideOfFlip{squareOf(s, record), record.Outcome.Status}
			failed := record.Outcome.Status != runfile.Pass
			reason := passing
			switch {
			case failed && !s.baseline && !shownOutcomes[record.Outcome]:
				reason = firstOfItsFailure
			case flipped[own.square] && !shownSides[own]:
				reason = sideOfAFlip
			case s.baseline:
				reason = onlyInBaseline
			case failed:
				reason = failing
			}
			shownOutcomes[record.Outcome] = true
			shownSides[own] = true
			all = append(all, candidate{s, record, reason})
		}
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return cmp.Compare(x.reason, y.reason) })
	return all
}

func detailOf(s *side, record *samples.Record) detail {
	t := record.Trial
	d := detail{Shown: tally.Shown(t)}
	for _, turn := range transcript.Of(record.Case, t) {
		d.Last = turn.Step
		// The case has these, once for all its trials.
		if turn.Role != "user" && turn.Role != "want" {
			d.Turns = append(d.Turns, dataTurn{turn.Role, turn.Step, partsOf(turn)})
		}
	}
	for _, fault := range t.Faults {
		d.Faults = append(d.Faults, dataNote{string(fault.Kind), phrase.Clip(fault.Message, 2000)})
	}
	if t.Error != nil {
		d.Faults = append(d.Faults, dataNote{t.Error.Kind, phrase.Clip(t.Error.Message, 4000)})
	}
	for _, index := range t.Tools[:min(len(t.Tools), samples.MaxListedTools)] {
		d.Offered = append(d.Offered, s.definitionOf(index))
	}
	return d
}

func partsOf(turn transcript.Turn) []string {
	var parts []string
	done := 0
	for _, mark := range turn.Marks {
		parts = append(parts, turn.Text[done:mark.Start], turn.Text[mark.Start:mark.End])
		done = mark.End
	}
	return append(parts, turn.Text[done:])
}

func (d detail) size() int {
	size := 0
	for _, turn := range d.Turns {
		for _, part := range turn.Parts {
			size += len(part)
		}
	}
	for _, fault := range d.Faults {
		size += len(fault.Message)
	}
	return size
}

func (b *builder) sayMissingDetails(s *side, details map[*samples.Record]int) {
	var failed, passed int
	for i := range s.records {
		_, kept := details[&s.records[i]]
		switch {
		case kept:
		case s.records[i].Outcome.Status == runfile.Pass:
			passed++
		default:
			failed++
		}
	}
	if failed+passed == 0 {
		return
	}
	whose := "the run's"
	if s.baseline {
		whose = "the baseline's"
	}
	b.omit("The conversation is left out for %d of %s %d trials: %d that passed, and %d that did not. "+
		"They are counted and listed all the same, with their faults, tools and definitions. "+
		"The run file holds them whole.",
		failed+passed, whose, len(s.records), passed, failed)
}
