// Package drafting has a model write cases for a set of tools, and trusts none until it has checked it.
//
// It asks in rounds. Each is planned from what the earlier ones kept, and its replies are read in the order of the
// plan, so that the cases do not depend on which reply came first.
package drafting

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/author/vet"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

const (
	// MaxCases is the most cases that can be asked for at once.
	MaxCases = 10_000
	// topUps is how many further rounds make up for the drafts that were dropped.
	topUps = 4
)

// Job says which cases are wanted.
type Job struct {
	// Tools are all that a case is offered, and Subjects those to draft for.
	Tools, Subjects []*tool.Definition
	// Count is how many cases to draft. Zero asks for one of each kind for each subject.
	Count int
	// Quick makes up for dropped drafts only once, and asks for no second opinion. It is for cases that are run next.
	Quick bool
	// Old holds the cases that the suite already has.
	Old []*suites.Case
	// Path is the suite's file, and Shared holds the keys that it sets for all its cases. Shared may be nil.
	Path   string
	Shared *jsonx.Value
	Say    func(format string, args ...any)
}

// Case is a draft that has passed the checks.
type Case struct {
	// Tool is the one that it was drafted for, and Name what to make its id from.
	Tool *tool.Definition
	Name string
	Tags []string
	// Fields holds its prompt, and what it expects and needs.
	Fields *jsonx.Value
	// Doubt says why it is marked for review, if it is.
	Doubt string

	subject *subject
	kind    kind
	loaded  *suites.Case
	// implied and loosened are set where some value is, by the checks on its prompt.
	implied, loosened bool
}

// Result is the cases, with the comments on their values and an account of how they came about.
type Result struct {
	Cases    []*Case
	Document suitewriter.Document
	Summary  Summary
}

type work struct {
	*Job
	*Result
	catalog  *catalog
	subjects []*subject
	seen     vet.Seen
	// system is the suite's system prompt, if it has one.
	system string
	// oldNoCalls counts the suite's own cases that expect no call, and untouched the subjects that none expects.
	oldNoCalls, untouched int
	// lost counts the cases whose requests got no answer. They are left for another run, which a recording resumes.
	lost quota
}

func (j *Job) begin() *work {
	w := &work{Job: j, Result: &Result{}, catalog: newCatalog(j.Tools)}
	w.Summary.Wanted = j.Count
	if empty, err := w.load(jsonx.MustParse(`{"prompt":"-","reply":{"$any":true}}`)); err == nil {
		w.system = empty.System
	}
	w.readSubjects()
	return w
}

// Run drafts and checks the cases. What goes wrong on the way is in the summary, beside whatever was drafted.
func (j *Job) Run(writer *engine.Experiment) *Result {
	w := j.begin()
	rounds := 1 + topUps
	if j.Quick {
		rounds = 2
	}
	for round := 0; round < rounds && w.Summary.Stopped == nil; round++ {
		orders := w.plan(round)
		if len(orders) == 0 {
			break
		}
		w.draft(writer, round, orders)
	}
	if !j.Quick {
		w.review(writer)
	}
	slices.SortStableFunc(w.Cases, func(a, b *Case) int { return cmp.Compare(a.subject.place, b.subject.place) })
	w.sumUp()
	return w.Result
}

func (w *work) draft(writer *engine.Experiment, round int, orders []*order) {
	queries := make([]engine.Query, len(orders))
	wanted := 0
	for i, o := range orders {
		queries[i] = w.query(o, casesForm(o.Definition, writer.Writer, round))
		wanted += o.quota.total()
	}
	if round == 0 {
		w.Say("drafting %s in %s", phrase.Count(wanted, "case"), phrase.Count(len(orders), "request"))
	} else {
		w.Say("topping up with %s in %s", phrase.Count(wanted, "case"), phrase.Count(len(orders), "request"))
	}
	answers, stopped := writer.ConsultAll(queries)
	w.Summary.Stopped = stopped
	for i, o := range orders {
		if !w.isAnswered(answers[i]) {
			o.unanswered += o.quota.calls
			w.lost.calls += o.quota.calls
			w.lost.noCalls += o.quota.noCalls
			continue
		}
		reply := answers[i].Reply
		drafts := engine.Filled(reply).Get("cases").List()
		o.byMock = reply.FromMock() && isParroted(drafts)
		switch {
		case !o.byMock:
			w.take(o, drafts)
		case w.Count > 0:
			w.take(o, o.templates())
		default:
			w.Summary.mockDeclined = true
		}
	}
}

// isAnswered reports whether a request got a reply, and counts it if it failed.
func (w *work) isAnswered(answer *client.Answer) bool {
	if answer != nil && answer.Failure != nil {
		w.Summary.Failures = append(w.Summary.Failures, answer.Failure.Error())
	}
	return answer != nil && answer.Failure == nil
}
