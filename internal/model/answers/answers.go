// Package answers reads files of answers that were made elsewhere, which take the place of a model.
// It assumes nothing of the program that wrote them.
package answers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// NoAnswer is the class of failure for a case that a file of answers cannot settle.
const NoAnswer wire.Class = "no_answer"

// maxProblems ends the reading of a file that is plainly something else.
const maxProblems = 100

// Answers is the [asker.Source] of replies that were made elsewhere.
type Answers struct {
	replies map[place]*wire.Reply
	// repeats and steps span the numbers that the lines have.
	repeats, steps span
	// suiteOf names each case's suite, and named holds the cases that a line's id may mean.
	suiteOf map[*suites.Case]string
	named   map[string][]caseName
	// verbatim leaves failed requests and empty answers as the leaderboard's grader sees them.
	verbatim bool
}

type caseName struct{ suite, id string }

// place says which reply a line is. Its numbers are as the file has them, or unnumbered.
type place struct {
	caseName
	repeat, step int
}

const (
	unnumbered = -1
	maxNumber  = 10_000
)

// span is the range of some numbers, which count from 1 unless there is a 0 among them.
type span struct {
	fromZero bool
	highest  int
}

func (s *span) read(line gjson.Result, key string) (int, error) {
	v := line.Get(key)
	if v.Type == gjson.Null {
		return unnumbered, nil
	}
	number, err := strconv.Atoi(v.String())
	if err != nil || number < 0 || number > maxNumber {
		return 0, fmt.Errorf("%q must be a whole number, up to %d", key, maxNumber)
	}
	s.fromZero = s.fromZero || number == 0
	s.highest = max(s.highest, number)
	return number, nil
}

// numbersOf returns the ways in which a line may name an index from 0.
func (s *span) numbersOf(index int) []int {
	number := index
	if !s.fromZero {
		number++
	}
	if index == 0 {
		return []int{number, unnumbered}
	}
	return []int{number}
}

// Repeats returns how many answers a case should have.
func (a *Answers) Repeats() int {
	if a.repeats.fromZero {
		return a.repeats.highest + 1
	}
	return max(a.repeats.highest, 1)
}

// find returns a reply of a case, or nil. repeat and reply count from 0.
func (a *Answers) find(name caseName, repeat, reply int) *wire.Reply {
	for _, number := range a.repeats.numbersOf(repeat) {
		// A list of steps is kept below unnumbered, apart from the file's own numbers.
		for _, step := range append(a.steps.numbersOf(reply), listed(reply)) {
			if found := a.replies[place{name, number, step}]; found != nil {
				return found
			}
		}
	}
	return nil
}

func listed(index int) int { return unnumbered - 1 - index }

// Read reads files in the leaderboard's form, or of {"id", "calls"} lines, and keeps the answers
// to the cases of the given suites. With no suite, a case is known by its id alone.
func Read(paths []string, verbatim bool, all ...*suites.Suite) (*Answers, error) {
	a := &Answers{
		replies:  map[place]*wire.Reply{},
		suiteOf:  map[*suites.Case]string{},
		named:    map[string][]caseName{},
		verbatim: verbatim,
	}
	for _, suite := range all {
		for _, c := range suite.Cases {
			a.suiteOf[c] = suite.Name
			for _, id := range []string{c.ID, suite.Name + "/" + c.ID} {
				a.named[id] = append(a.named[id], caseName{suite: suite.Name, id: c.ID})
			}
		}
	}
	var problems document.Problems
	for _, path := range paths {
		report := problems.In(path)
		err := eachValue(path, func(line gjson.Result, at jsonx.Position) bool {
			a.add(line, at, report)
			return len(problems) < maxProblems
		})
		if err != nil {
			return nil, err
		}
	}
	return a, cmp.Or(problems.Err(), a.checkNumbers())
}

func (a *Answers) add(line gjson.Result, at jsonx.Position, report document.Reporter) {
	id := line.Get("id").String()
	if id == "" || !isAnswer(line) && !line.Get("steps").IsArray() {
		report(at, `an answer needs "id", and a list of "calls", a list of "steps" or the leaderboard's "result"`)
		return
	}
	meant := a.casesMeant(line.Get("suite").String(), id)
	switch {
	case len(meant) == 0:
	case len(meant) > 1:
		const format = `%q is a case of the suite %q and of the suite %q; say which with "suite", or write the id as %q`
		report(at, format, id, meant[0].suite, meant[1].suite, meant[0].suite+"/"+meant[0].id)
	default:
		if err := a.keep(meant[0], line); err != nil {
			report(at, "%v", err)
		}
	}
}

func (a *Answers) keep(name caseName, line gjson.Result) error {
	repeat, repeatErr := a.repeats.read(line, "repeat")
	step, stepErr := a.steps.read(line, "step")
	if err := errors.Join(repeatErr, stepErr); err != nil {
		return err
	}
	if isAnswer(line) {
		return a.keepReply(place{name, repeat, step}, line)
	}
	for i, item := range line.Get("steps").Array() {
		if !isAnswer(item) {
			return fmt.Errorf(`step %d needs a list of "calls", which may be empty`, i+1)
		}
		if err := a.keepReply(place{name, repeat, listed(i)}, item); err != nil {
			return err
		}
	}
	return nil
}

func (a *Answers) keepReply(at place, line gjson.Result) (err error) {
	if a.replies[at] != nil {
		return fmt.Errorf(`a second answer for %q; number them with "repeat" or "step"`, at.id)
	}
	a.replies[at], err = readReply(line, a.verbatim)
	return err
}

// checkNumbers refuses a line with no number beside one that is numbered as the first.
func (a *Answers) checkNumbers() error {
	for at := range a.replies {
		found := 0
		for _, repeat := range a.repeats.numbersOf(0) {
			for _, step := range append(a.steps.numbersOf(0), listed(0)) {
				if a.replies[place{at.caseName, repeat, step}] != nil {
					found++
				}
			}
		}
		if found > 1 {
			return fmt.Errorf(`a second answer for %q; number them all with "repeat" or "step"`, at.id)
		}
	}
	return nil
}

// callsAfterEnd reports whether an answer in words to a case's last step is followed by further calls.
func (a *Answers) callsAfterEnd(name caseName, q asker.Question) bool {
	next := a.find(name, q.Draw, q.Replies+1)
	isLast := q.Of != nil && q.Step == len(q.Of.Steps)-1
	return isLast && len(a.find(name, q.Draw, q.Replies).Calls) == 0 && next != nil && len(next.Calls) > 0
}

// isWholeChain reports whether one reply holds more calls than the first of a case's steps could want.
func isWholeChain(reply *wire.Reply, c *suites.Case) bool {
	if c == nil || len(c.Steps) < 2 || len(c.Steps[0].Expect) == 0 {
		return false
	}
	fits := func(calls []suites.Expected) bool { return len(reply.Calls) <= len(calls) }
	return !slices.ContainsFunc(c.Steps[0].Expect, fits)
}

// casesMeant returns the cases that a line may be the answer to. suite may be empty.
func (a *Answers) casesMeant(suite, id string) []caseName {
	if len(a.suiteOf) == 0 {
		return []caseName{{id: strings.Clone(id)}}
	}
	var meant []caseName
	for _, name := range a.named[id] {
		if suite == "" || suite == name.suite {
			meant = append(meant, name)
		}
	}
	return meant
}

// Ask returns a case's replies in their order.
func (a *Answers) Ask(_ context.Context, q asker.Question) (*client.Answer, error) {
	const advice = `; give one answer for each reply, numbered with "step"`
	name := caseName{suite: a.suiteOf[q.Of], id: q.Case}
	stored := a.find(name, q.Draw, q.Replies)
	switch {
	case stored == nil && q.Replies == 0:
		return asker.Failed(NoAnswer, "the answers hold none for this case"), nil
	case stored == nil:
		return asker.Failed(NoAnswer, "the case needs a further reply"+advice), nil
	case q.Replies == 0 && isWholeChain(stored, q.Of) && a.find(name, q.Draw, 1) == nil:
		return asker.Failed(NoAnswer, "the answer does not say which of its calls belong to which step"+advice), nil
	case a.callsAfterEnd(name, q):
		return asker.Failed(NoAnswer, "the answer goes on with calls after the case's last step"), nil
	case !a.verbatim && strings.HasPrefix(stored.Text, inferenceError):
		return asker.Failed(wire.ServerError, phrase.Clip(stored.Text, 300)), nil
	}
	reply := &wire.Reply{Text: stored.Text, Truncated: stored.Truncated}
	parts := []string{q.Case, stored.Text}
	if q.Draw > 0 {
		parts = append(parts, strconv.Itoa(q.Draw)) // or equal repeats would look like one stored reply
	}
	for _, call := range stored.Calls {
		// The leaderboard's names have dots, which the APIs do not allow.
		sent := strings.ReplaceAll(call.Name, ".", "_")
		if tool.Find(q.Tools, call.Name) == nil && tool.Find(q.Tools, sent) != nil {
			call.Name = sent
		}
		if !a.verbatim && strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
		reply.Calls = append(reply.Calls, call)
		parts = append(parts, call.Name, call.Arguments)
	}
	if !a.verbatim && reply.Text == "" && len(reply.Calls) == 0 {
		// These files seldom keep the text, so an empty list is a choice and not silence.
		reply.Text = "…"
	}
	return &client.Answer{ID: stable.Hash(parts...), Reply: reply}, nil
}
