package drafting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// reason is why a draft was dropped.
type reason int

const (
	malformed reason = iota
	breaksSchema
	absentValue
	namesTool
	echo
	duplicate
	spare
)

var reasons = [...]string{
	malformed:    "it is not a well-formed case",
	breaksSchema: "its arguments break the schema",
	absentValue:  "a value is not in its prompt",
	namesTool:    "its prompt names the tool",
	echo:         "its prompt echoes the description",
	duplicate:    "it is a near-duplicate",
	spare:        "it is sound, but was not needed",
}

// Summary accounts for every draft and every request.
type Summary struct {
	// Wanted is zero where no number was asked for.
	Wanted, Drafted, Kept int
	// Disputed counts the cases that the second opinion disagreed with, and Unchecked those that got none.
	Disputed, Unchecked int
	// Unreadable counts the writer's replies that held no draft.
	Unreadable int
	// Failures holds the message of each failed request. Stopped is what ended the asking early, if anything did.
	Failures []string
	Stopped  error
	// ByMock is set where cases were filled in for the mock.
	ByMock bool
	// Skipped names the tools that no case could expect, each with the cause.
	Skipped []string

	// mockDeclined is set where the mock was asked for no number of cases, which leaves the placeholders.
	mockDeclined            bool
	dropped                 [len(reasons)]int
	lost, implied, loosened int
	// tools, parameters and values name what no case expects. subjects counts all the tools that were drafted for.
	tools, parameters, values []string
	subjects                  int
}

// Incomplete reports whether a request failed or was never sent.
func (s *Summary) Incomplete() bool {
	return len(s.Failures) > 0 || s.Stopped != nil
}

func (w *work) sumUp() {
	s := &w.Summary
	s.Kept = len(w.Cases)
	s.lost = w.lost.total()
	s.subjects = len(w.subjects)
	for _, c := range w.Cases {
		if c.implied {
			s.implied++
		}
		if c.loosened {
			s.loosened++
		}
	}
	for _, drafted := range w.subjects {
		s.noteGaps(drafted)
	}
}

func (s *Summary) noteGaps(drafted *subject) {
	if drafted.cases == 0 {
		s.tools = append(s.tools, drafted.Name)
		return
	}
	for _, g := range drafted.gaps {
		if g.value == nil {
			s.parameters = append(s.parameters, drafted.Name+"."+g.String())
		} else {
			s.values = append(s.values, drafted.Name+"."+g.String())
		}
	}
}

// Lines words the summary. Each line is fit for a terminal.
func (s *Summary) Lines() []string {
	if s.mockDeclined && s.Drafted == 0 && !s.Incomplete() {
		return []string{"The mock cannot write cases. With --cases, templates stand in for it."}
	}
	lines := slices.Concat(s.account(), s.coverage(), s.shortfall())
	if s.ByMock {
		lines = append(lines, "The mock cannot write, so these cases are templates, filled in from the schemas and "+
			"tagged "+Mock+". They try out the commands, and say nothing of how users ask.")
	}
	for i, line := range lines {
		lines[i] = phrase.Printable(line)
	}
	return lines
}

// counts is a list of lines that each start with a number.
type counts []string

func (c *counts) add(count int, what string) {
	if count > 0 {
		*c = append(*c, fmt.Sprintf("%5d %s", count, what))
	}
}

func (s *Summary) account() []string {
	lines := counts{fmt.Sprintf("%d drafted, %d dropped, %d kept, of which %d marked for review",
		s.Drafted, s.Drafted-s.Kept, s.Kept, s.Disputed+s.Unchecked)}
	for why, count := range s.dropped {
		lines.add(count, "dropped: "+reasons[why])
	}
	lines.add(s.Disputed, "marked: the second opinion disagrees")
	lines.add(s.Unchecked, "marked: there is no second opinion, so it is "+Unchecked)
	lines.add(s.loosened, "kept with a looser expectation than was drafted")
	lines.add(s.implied, "kept with a value that only a second opinion can check")
	lines.add(s.Unreadable, "of the writer's replies held no draft, or were cut off")
	return lines
}

func (s *Summary) coverage() []string {
	const named = 8
	lines := []string{fmt.Sprintf("cases expect %d of %s", s.subjects-len(s.tools), phrase.Count(s.subjects, "tool"))}
	list := func(names []string, noun string) {
		if len(names) > 0 {
			lines = append(lines, "  not covered, "+phrase.Count(len(names), noun)+": "+phrase.Some(names, named))
		}
	}
	list(s.tools, "tool")
	list(s.parameters, "parameter")
	list(s.values, "enum value")
	list(s.Skipped, "skipped tool")
	return lines
}

func (s *Summary) shortfall() []string {
	var lines []string
	if len(s.Failures) > 0 {
		first := strings.Join(strings.Fields(s.Failures[0]), " ")
		lines = append(lines, phrase.Count(len(s.Failures), "request")+" failed, the first with: "+first)
	}
	if s.Stopped != nil {
		lines = append(lines, "stopped early: "+s.Stopped.Error())
	}
	switch {
	case s.Kept < s.Wanted && s.Incomplete():
		lines = append(lines, fmt.Sprintf("incomplete: %d of the %d cases are missing", s.Wanted-s.Kept, s.Wanted))
	case s.Kept < s.Wanted:
		const format = "fell short: %d of the %d cases are missing, as too few drafts passed the checks"
		lines = append(lines, fmt.Sprintf(format, s.Wanted-s.Kept, s.Wanted))
	case s.lost > 0:
		lines = append(lines, "incomplete: the requests for "+phrase.Count(s.lost, "case")+" got no answer")
	}
	return lines
}
