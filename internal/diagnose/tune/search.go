package tune

import (
	"fmt"
	"slices"
	"strings"
)

// The search ends early once it has left no more than one failure in so many. What remains is mostly noise.
const enoughOneIn = 3

// search looks for a better draft on the search cases.
type search struct {
	*Tuning
	base, best *side
	// start is what the next draft is made from: the best, or a renaming of it that may yet need other changes.
	start *side
	// broken names a search case that the best draft breaks, if there is one.
	broken string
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
		Tuning: t, base: base, best: base, start: base,
		turns: map[int]int{}, textsTried: map[int][]string{}, habitsTried: map[habit]bool{},
	}
}

func (s *search) run() error {
	if err := s.askWritten(s.Search, s.base); err != nil {
		return err
	}
	s.options.Say("as written: %s search trials pass", s.base.count(s.Search))
	if err := s.tryNames(); err != nil {
		return err
	}
	for round := 1; round <= s.options.Rounds && !s.isDone(); round++ {
		if err := s.round(round); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) failures(of *side) int {
	count := of.count(s.Search)
	return count.Repeats - count.Passes
}

func (s *search) isDone() bool {
	return s.broken == "" && enoughOneIn*s.failures(s.best) <= s.failures(s.base)
}

func (s *search) round(number int) error {
	rewritten, names, err := s.rewrite()
	if err != nil || len(names) == 0 {
		return err
	}
	_, err = s.consider(rewritten, fmt.Sprintf("round %d, rewriting %s", number, strings.Join(names, ", ")))
	return err
}

// consider tries a draft, and keeps it if it does better than the best so far. Its side is nil if it was refused.
func (s *search) consider(d draft, what string) (*side, error) {
	next, refusal := s.sideOf(d)
	if refusal != nil {
		s.refuse(what, refusal)
		return nil, nil
	}
	s.drafts = append(s.drafts, next)
	// A draft that mends nothing is not worth asking the other cases.
	failing := s.best.failing(s.Search)
	if err := s.askWritten(failing, next); err != nil {
		return nil, err
	}
	if s.broken == "" && next.count(failing).Passes <= s.best.count(failing).Passes {
		s.options.Say("%s: the failing cases do no better", what)
		return next, nil
	}
	if err := s.askWritten(s.Search, next); err != nil {
		return nil, err
	}
	s.options.Say("%s: %s search trials pass", what, next.count(s.Search))
	if s.failures(next) >= s.failures(s.base) {
		return next, nil
	}
	broken, err := s.brokenInSearch(s.base, next)
	if err != nil {
		return nil, err
	}
	if broken != "" {
		s.options.Say("but it breaks %s", broken)
	}
	if s.prefers(next, broken) {
		s.best = next
		s.start = next
		s.broken = broken
	}
	return next, nil
}

// prefers puts a draft that breaks no case before one that passes more, which would only be rejected.
func (s *search) prefers(next *side, broken string) bool {
	if s.best != s.base && (broken == "") != (s.broken == "") {
		return broken == ""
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
