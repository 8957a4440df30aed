package source

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// NoAnswer is the class of failure for a case that a file of answers cannot settle.
const NoAnswer wire.Class = "no_answer"

// inferenceError opens the leaderboard's answer for a request that failed.
const inferenceError = "Error during inference"

// Answers holds replies that were made elsewhere, one for each case.
type Answers struct {
	byCase map[string]*wire.Reply
	// verbatim leaves failed requests and empty answers as the leaderboard's grader sees them.
	verbatim bool
}

// ReadAnswers reads files in the leaderboard's form, or of {"id", "calls"} lines.
func ReadAnswers(paths []string, verbatim bool) (*Answers, error) {
	a := &Answers{byCase: map[string]*wire.Reply{}, verbatim: verbatim}
	var problems document.Problems
	for _, path := range paths {
		text, err := document.ReadText(path, document.MaxTrafficBytes)
		if err != nil {
			return nil, err
		}
		report := problems.In(path)
		// One JSON value over the whole file is a list of answers, or a single one.
		if whole, err := jsonx.ParseLoose(text); err == nil {
			for _, line := range document.OneOrMany(whole) {
				a.read(line, report)
			}
			continue
		}
		for line := range document.Lines(text, report) {
			a.read(line, report)
		}
	}
	return a, problems.Err()
}

func (a *Answers) read(line *jsonx.Value, report document.Reporter) {
	id, calls := report.Text(line.Get("id"), "id"), line.First("calls", "result")
	reply := &wire.Reply{Text: cmp.Or(calls.Str(), line.Get("text").Str())}
	switch {
	case id == "" || !calls.Is(jsonx.Array) && !line.Get("result").Is(jsonx.String):
		report(line.Position, `an answer needs "id", and a list of "calls" or the leaderboard's "result"`)
		return
	case a.byCase[id] != nil:
		report(line.Position, "a second answer for %q", id)
	}
	if failure := line.First("error"); failure != nil && !failure.False() && failure.Plain() != "" && line.Get("calls") != nil {
		a.byCase[id] = &wire.Reply{Text: inferenceError + ": " + failure.Plain()}
		return
	}
	for i, item := range calls.List() {
		item = cmp.Or(item.Get("function"), item)
		name, arguments := item.Get("name").Str(), item.First("arguments", "args", "input", "parameters")
		if line.Get("calls") == nil && len(item.Members) == 1 {
			name, arguments = item.Members[0].Key, item.Members[0].Value
		} else if name == "" {
			report(item.Position, `a call needs "name" and "arguments"`)
		}
		reply.Calls = append(reply.Calls, wire.Call{ID: strconv.Itoa(i), Name: name, Arguments: cmp.Or(arguments, jsonx.NewObject()).Plain()})
	}
	a.byCase[id] = reply
}

// Has reports whether there is an answer for a case.
func (a *Answers) Has(id string) bool { return a.byCase[id] != nil }

// Ask returns a case's answer. It can serve only a case's first request.
func (a *Answers) Ask(q Question, first bool) *client.Answer {
	stored := a.byCase[q.Case]
	switch {
	case stored == nil:
		return failed(NoAnswer, "the answers hold none for this case")
	case !first:
		return failed(NoAnswer, "the case needs a further reply, and an answer is one reply")
	case !a.verbatim && strings.HasPrefix(stored.Text, inferenceError):
		return failed(wire.ServerError, lexical.Clip(stored.Text, 300))
	}
	reply, parts := &wire.Reply{Text: stored.Text}, []string{q.Case, stored.Text}
	for _, call := range stored.Calls {
		if sent := strings.ReplaceAll(call.Name, ".", "_"); tool.Find(q.Tools, call.Name) == nil && tool.Find(q.Tools, sent) != nil {
			call.Name = sent
		}
		if !a.verbatim && strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
		reply.Calls, parts = append(reply.Calls, call), append(parts, call.Name, call.Arguments)
	}
	if !a.verbatim && reply.Text == "" && len(reply.Calls) == 0 {
		// These files seldom keep the text, so an empty list is a choice and not silence.
		reply.Text = "…"
	}
	return &client.Answer{ID: lexical.Hash(parts...), Reply: reply}
}
