package tune

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// leastUses tells a name that the model keeps reaching for from a slip.
const leastUses = 2

// renameSteps is two because a call's arguments are only judged once its tool has the right name.
const renameSteps = 2

// These are the names that every provider takes.
var (
	validToolName      = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	validParameterName = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_]{0,63}$`)
)

// reservedNames mean something else in tool_choice, or behind a search.
var reservedNames = []string{"auto", "none", "required", suites.SearchTool}

// habit is a name that the model uses for a tool or, where there is a path, for a parameter of it.
type habit struct{ tool, path, name string }

func (h habit) String() string {
	if h.path == "" {
		return h.tool + " to " + h.name
	}
	return h.tool + "." + h.path[1:] + " to " + h.name
}

// habitsIn returns the habits that the mistakes show, the strongest first.
func habitsIn(mistakes []mistake) []habit {
	uses := map[habit]int{}
	var all []habit
	for _, m := range mistakes {
		if m.invented == "" {
			continue
		}
		h := habit{tool: m.missed, name: m.invented}
		if m.misused != "" {
			h = habit{tool: m.misused, path: m.path, name: m.invented}
		}
		uses[h]++
		if uses[h] == leastUses {
			all = append(all, h)
		}
	}
	slices.SortStableFunc(all, func(a, b habit) int { return uses[b] - uses[a] })
	return all
}

// tryNames goes before any rewrite, since it costs no writer and mends what no description could.
func (s *search) tryNames() error {
	if !s.options.Rename {
		s.hintAtNames()
		return nil
	}
	for step := 0; step < renameSteps && !s.isDone(); step++ {
		renamed, changes := s.rename()
		if len(changes) == 0 {
			break
		}
		next, err := s.consider(renamed, "renaming "+phrase.Some(changes, rewritesPerRound))
		if err != nil {
			return err
		}
		// A right name may only bring the next mistake to light.
		if next != nil && s.failures(next) <= s.failures(s.best) {
			s.start = next
		}
	}
	if len(s.habitsTried) == 0 {
		s.options.Say("nothing to rename: the model used no other name for a tool or a parameter more than once")
	}
	return nil
}

// rename returns a draft with the names that have not been tried, and a word on each.
func (s *search) rename() (renamed draft, changes []string) {
	renamed = s.start.draft
	settled := map[habit]bool{}
	for _, h := range habitsIn(s.searchMistakes(s.start)) {
		target := habit{tool: h.tool, path: h.path}
		place := s.start.draft.place(h.tool)
		if place < 0 || settled[target] || s.habitsTried[h] {
			continue
		}
		s.habitsTried[h] = true
		next, err := s.follow(h, renamed, place)
		if err != nil {
			s.refuse("renaming "+phrase.Clip(h.String(), 200), err)
			continue
		}
		settled[target] = true
		renamed = next
		changes = append(changes, h.String())
	}
	return renamed, changes
}

func (t *Tuning) follow(h habit, d draft, place int) (draft, error) {
	e := d[place]
	if h.path == "" {
		return d.with(place, tool.Renamed(e.shown, h.name, nil)), t.checkToolName(h, d)
	}
	names := tool.SchemaOf(e.shown).Node.Names()
	if !validParameterName().MatchString(h.name) {
		return nil, errInvalidName
	}
	if slices.Contains(names, h.name) || slices.Contains(tool.SchemaOf(e.original).Node.Names(), h.name) {
		return nil, errTakenName
	}
	parameter := slices.IndexFunc(names, func(name string) bool { return jsonx.Child("", name) == h.path })
	return d.withParameterName(place, names[parameter], h.name), nil
}

var (
	errInvalidName = errors.New("not every provider takes that name")
	errTakenName   = errors.New("that name is taken")
)

func (t *Tuning) checkToolName(h habit, d draft) error {
	others := slices.Concat(t.suite.AllTools(), t.suite.Distractors(), d.shown())
	switch {
	case !validToolName().MatchString(h.name):
		return errInvalidName
	case tool.Find(others, h.name) != nil || slices.Contains(reservedNames, h.name):
		return errTakenName
	case toolname.Server(h.name) != toolname.Server(h.tool):
		return errors.New("that would change the server's part of the name")
	}
	return nil
}

// hintAtNames says what --rename would try.
func (s *search) hintAtNames() {
	var hints []string
	for _, h := range habitsIn(s.searchMistakes(s.start)) {
		hints = append(hints, phrase.Clip(h.String(), 200))
	}
	if len(hints) > 0 {
		s.options.Say("the model keeps using other names; --rename would try changing %s", phrase.Some(hints, 3))
	}
}
