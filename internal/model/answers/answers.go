// Package answers reads files of answers that were made elsewhere, which take the place of a model.
// It assumes one reply for each case, and nothing of the program that wrote them.
package answers

import (
	"context"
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

// Answers is the [asker.Source] of replies that were made elsewhere, one for each case.
type Answers struct {
	replies map[caseName]*wire.Reply
	// suiteOf names each case's suite, and named holds the cases that a line's id may mean.
	suiteOf map[*suites.Case]string
	named   map[string][]caseName
	// verbatim leaves failed requests and empty answers as the leaderboard's grader sees them.
	verbatim bool
}

type caseName struct{ suite, id string }

// Read reads files in the leaderboard's form, or of {"id", "calls"} lines, and keeps the answers
// to the cases of the given suites. With no suite, a case is known by its id alone.
func Read(paths []string, verbatim bool, all ...*suites.Suite) (*Answers, error) {
	a := &Answers{
		replies:  map[caseName]*wire.Reply{},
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
	return a, problems.Err()
}

func (a *Answers) add(line gjson.Result, at jsonx.Position, report document.Reporter) {
	id := line.Get("id").String()
	if id == "" || !isAnswer(line) {
		report(at, `an answer needs "id", and a list of "calls" or the leaderboard's "result"`)
		return
	}
	meant := a.casesMeant(line.Get("suite").String(), id)
	switch {
	case len(meant) == 0:
	case len(meant) > 1:
		const format = `%q is a case of the suite %q and of the suite %q; say which with "suite", or write the id as %q`
		report(at, format, id, meant[0].suite, meant[1].suite, meant[0].suite+"/"+meant[0].id)
	case a.replies[meant[0]] != nil:
		report(at, "a second answer for %q", id)
	default:
		reply, err := readReply(line, a.verbatim)
		if err != nil {
			report(at, "%v", err)
		}
		a.replies[meant[0]] = reply
	}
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

// Ask returns a case's answer. It can serve only a case's first request.
func (a *Answers) Ask(_ context.Context, q asker.Question) (*client.Answer, error) {
	stored := a.replies[caseName{suite: a.suiteOf[q.Of], id: q.Case}]
	switch {
	case stored == nil:
		return asker.Failed(NoAnswer, "the answers hold none for this case"), nil
	case q.FollowsUp:
		return asker.Failed(NoAnswer, "the case needs a further reply, and an answer is one reply"), nil
	case !a.verbatim && strings.HasPrefix(stored.Text, inferenceError):
		return asker.Failed(wire.ServerError, phrase.Clip(stored.Text, 300)), nil
	}
	reply := &wire.Reply{Text: stored.Text, Truncated: stored.Truncated}
	parts := []string{q.Case, stored.Text}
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
