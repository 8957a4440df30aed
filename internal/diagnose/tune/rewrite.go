package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// rewritesPerRound is the most tools that the writer is asked about in one round.
const rewritesPerRound = 5

// rewrite returns a draft with new words for the fewest tools that account for its mistakes, and their names.
// So of two rivals, one is rewritten now, and the other in a later round if that was not enough.
func (s *search) rewrite() (rewritten draft, names []string, _ error) {
	rewritten = s.start.draft
	mistakes := s.searchMistakes(s.start)
	open := slices.Clone(mistakes)
	var asked []int
	for len(asked) < rewritesPerRound {
		place := s.mostAtFault(open, asked)
		if place < 0 {
			break
		}
		asked = append(asked, place)
		present := rewritten[place].shown
		worded, err := s.consult(rewritten, place, mistakes)
		if err != nil {
			return nil, nil, err
		}
		if worded != present {
			rewritten = rewritten.with(place, worded)
			names = append(names, present.Name)
			open = slices.DeleteFunc(open, func(m mistake) bool { return m.involves(present.Name) })
		}
	}
	return rewritten, names, nil
}

// mostAtFault returns the place of the tool to rewrite next, or -1. One that has had fewer turns comes first.
func (s *search) mostAtFault(mistakes []mistake, skipped []int) int {
	blame := map[int]int{}
	var places []int
	for _, m := range mistakes {
		// In a tie the missed tool goes before the thief, as its own words are the likelier fault.
		for _, name := range []string{m.missed, m.misused, m.thief} {
			if place := s.start.draft.place(name); place >= 0 && !slices.Contains(skipped, place) {
				blame[place]++
				places = append(places, place)
			}
		}
	}
	if len(places) == 0 {
		return -1
	}
	return slices.MinFunc(places, func(a, b int) int { return cmp.Or(s.turns[a]-s.turns[b], blame[b]-blame[a]) })
}

// consult asks the writer about one tool. It returns the very same definition if it refuses all that came.
func (s *search) consult(d draft, place int, mistakes []mistake) (*tool.Definition, error) {
	b := s.briefOn(d, place, mistakes)
	s.turns[place]++
	fields, text, err := s.experiment.Consult(b.tool.Name, b.prompt(), b.form())
	if err != nil {
		return nil, err
	}
	if fields != nil {
		text = fields.Get(descriptionField).Str()
	}
	accept := func(what, text string, junk error) bool {
		if junk != nil {
			s.refuse("the new description of "+what, junk)
			return false
		}
		s.textsTried[place] = append(s.textsTried[place], text)
		return true
	}
	worded := b.tool
	if b.wantsDescription() {
		text = strings.TrimSpace(text)
		junk := cmp.Or(b.checkText(text, b.tool.Description), checkDistinct(text, d.shown()))
		if accept(b.tool.Name, text, junk) {
			worded = tool.Described(worded, text)
		}
	}
	for i, p := range b.parameters {
		// A small writer may well name the field after the parameter alone.
		text := strings.TrimSpace(fields.First(p.field(i), p.bareField()).Str())
		if accept(b.tool.Name+"."+p.label, text, b.checkText(text, p.descriptionIn(b.tool))) {
			worded = p.described(worded, text)
		}
	}
	return worded, nil
}

func (s *search) briefOn(d draft, place int, mistakes []mistake) brief {
	b := brief{tool: d[place].shown, tried: s.textsTried[place]}
	b.mistakes = slices.DeleteFunc(slices.Clone(mistakes), func(m mistake) bool { return !m.involves(b.tool.Name) })
	b.parameters = parametersAtFault(b.tool, b.mistakes)
	known := slices.Concat(d.shown(), s.suite.AllTools(), s.suite.Distractors())
	b.rival = tool.Find(known, rivalOf(b.tool.Name, b.mistakes))
	return b
}
