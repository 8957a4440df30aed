package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Problem is a mistake in a user's file, with its place.
type Problem struct {
	File string
	jsonx.Position
	Message string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, max(p.Column, 1), p.Message)
}

// Problems collects mistakes, so that all are reported at once.
type Problems []Problem

// Reporter notes a mistake at a place in one file.
type Reporter func(at jsonx.Position, format string, args ...any)

// In returns the Reporter for a file.
func (ps *Problems) In(file string) Reporter {
	return func(at jsonx.Position, format string, args ...any) {
		*ps = append(*ps, Problem{file, at, fmt.Sprintf(format, args...)})
	}
}

// Include adds an error. One that has no place of its own is put at the given one.
func (ps *Problems) Include(err error, file string, at jsonx.Position) {
	if several, ok := errors.AsType[Problems](err); ok {
		*ps = append(*ps, several...)
	} else if one, ok := errors.AsType[Problem](err); ok {
		*ps = append(*ps, one)
	} else if err != nil {
		*ps = append(*ps, Problem{file, at, err.Error()})
	}
}

// Err returns the problems in file order without repeats, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(ps)
}

// Error says a mistake that a file repeats once, at its first place.
func (ps Problems) Error() string {
	const fewestFolded = 4
	type mistake struct{ file, message string }
	places := map[mistake][]string{}
	for _, p := range ps {
		key := mistake{p.File, p.Message}
		places[key] = append(places[key], strconv.Itoa(int(p.Line)))
	}
	var lines []string
	for _, p := range ps {
		key := mistake{p.File, p.Message}
		switch same := places[key]; {
		case len(same) >= fewestFolded:
			lines = append(lines, fmt.Sprintf("%v (and %d more times, on lines %s)", p, len(same)-1,
				phrase.Some(same[1:], 3)))
			delete(places, key)
		case same != nil:
			lines = append(lines, p.Error())
		}
	}
	return strings.Join(lines, "\n")
}
