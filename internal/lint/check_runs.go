package lint

import (
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// leastTogether is how often two tools must follow each other before that looks like a habit.
const leastTogether = 2

// succession is a call of one tool, and a call of another in a later reply.
type succession struct{ first, next string }

// sequences counts the calls in the passing trials of a run.
type sequences struct {
	file    string
	calls   map[string]int
	follows map[succession]int
}

func readSequences(path string) (*sequences, error) {
	s := &sequences{file: path, calls: map[string]int{}, follows: map[succession]int{}}
	err := runfile.Read(path, func(line runfile.Line) error {
		if t, isTrial := line.(*runfile.Trial); isTrial && t.Status == runfile.Pass {
			s.count(t.Calls)
		}
		return nil
	})
	return s, err
}

func (s *sequences) count(calls []runfile.Call) {
	for i, call := range calls {
		s.calls[call.Name]++
		if i > 0 && calls[i-1].Reply < call.Reply {
			s.follows[succession{calls[i-1].Name, call.Name}]++
		}
	}
}

func alwaysTogether(c *check) {
	for _, s := range c.sequences {
		for pair, times := range s.follows {
			if times < leastTogether || s.calls[pair.first] != times || s.calls[pair.next] != times {
				continue
			}
			c.report(Finding{
				Rule: c.rule, Severity: c.severity, Tool: pair.first, File: s.file, Line: 1, Column: 1,
				Fix:     "one tool that does both saves a request",
				Message: fmt.Sprintf("%s follows it all %d times, and is never called otherwise", pair.next, times),
			})
		}
	}
}
