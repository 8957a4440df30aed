package tune

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// The search ends early once it has left no more than one failure in so many. What remains is mostly noise.
const enoughOneIn = 3

// search looks for a better draft on the search cases.
type search struct {
	*Tuning
	base, best *side
	// theft says whose calls the best draft steals, if it does.
	theft string
	// drafts holds every side that has been tried.
	drafts  []*side
	refused []string

	// turns and textsTried are by a tool's place in a draft.
	turns       map[int]int
	textsTried  map[int][]string
	habitsTried map[habit]bool
}

func (t *Tuning) newSearch() *search {
	base := newSide(unedited(t.own), t.experiment.Jobs)
	return &search{
		Tuning: t, base: base, best: base,
		turns: map[int]int{}, textsTried: map[int][]string{}, habitsTried: map[habit]bool{},
	}
}

func (s *search) run() error {
	if err := s.askUpTo(s.repeat, s.Search, s.base); err != nil {
		return err
	}
	s.options.Say("as written: %s search trials pass", s.base.count(s.Search, s.repeat))
	if !s.options.Rename {
		s.hintAtNames()
	}
	for round := 1; round <= s.options.Rounds && !s.isDone(); round++ {
		if err := s.round(round); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) failures(of *side) int {
	count := of.count(s.Search, s.repeat)
	return count.Repeats - count.Passes
}

func (s *search) isDone() bool {
	return s.theft == "" && enoughOneIn*s.failures(s.best) <= s.failures(s.base)
}

func (s *search) round(number int) error {
	if s.options.Rename {
		renamed, changes := s.rename()
		if err := s.consider(renamed, number, "renaming", changes); err != nil || s.isDone() {
			return err
		}
	}
	rewritten, names, err := s.rewrite()
	if err != nil {
		return err
	}
	return s.consider(rewritten, number, "rewriting", names)
}

// consider tries a draft, and keeps it if it does better than the best so far.
func (s *search) consider(d draft, round int, verb string, changes []string) error {
	if len(changes) == 0 {
		return nil
	}
	what := verb + " " + phrase.Some(changes, rewritesPerRound)
	next, err := s.sideOf(d)
	if err != nil {
		s.refuse(what, err)
		return nil
	}
	s.drafts = append(s.drafts, next)
	// A draft that mends nothing is not worth asking the other cases.
	failing := s.best.failing(s.Search, s.repeat)
	if err := s.askUpTo(s.repeat, failing, next); err != nil {
		return err
	}
	if next.count(failing, s.repeat).Passes <= s.best.count(failing, s.repeat).Passes {
		s.options.Say("round %d, %s: the failing cases do no better", round, what)
		return nil
	}
	if err := s.askUpTo(s.repeat, s.Search, next); err != nil {
		return err
	}
	s.options.Say("round %d, %s: %s search trials pass", round, what, next.count(s.Search, s.repeat))
	if s.failures(next) >= s.failures(s.base) {
		return nil
	}
	theft, err := s.theftIn(s.Search, s.base, next)
	if err != nil {
		return err
	}
	if theft != "" {
		s.options.Say("round %d: %s", round, theft)
	}
	if s.prefers(next, theft) {
		s.best = next
		s.theft = theft
	}
	return nil
}

// prefers puts a draft that steals no calls before one that passes more, which would only be rejected.
func (s *search) prefers(next *side, theft string) bool {
	if s.best != s.base && (theft == "") != (s.theft == "") {
		return theft == ""
	}
	return s.failures(next) < s.failures(s.best)
}

func (s *search) refuse(what string, reason error) {
	refusal := what + ": " + reason.Error()
	s.options.Say("refused %s", refusal)
	if !slices.Contains(s.refused, refusal) {
		s.refused = append(s.refused, refusal)
	}
}
