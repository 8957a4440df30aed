package runs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/referee"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/revision"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites"
)

// earlierRun is a baseline, with what it takes to make its requests again.
type earlierRun struct {
	today *Plan
	run   tally.Run
	// lines holds the definitions by their indexes, and parsed those that have been needed.
	lines  map[int]json.RawMessage
	parsed map[int]*tool.Definition
	// lists holds the indexes of the tools that each repeat was offered. last is the list most recently added.
	lists map[spot]map[int][]int
	last  []int
	// searched holds the arms whose tools were behind a search.
	searched map[tally.Arm]bool
	cases    map[caseName]*runfile.Case
}

func readEarlierRun(today *Plan) (*earlierRun, error) {
	e := &earlierRun{
		today:    today,
		lines:    map[int]json.RawMessage{},
		parsed:   map[int]*tool.Definition{},
		lists:    map[spot]map[int][]int{},
		searched: map[tally.Arm]bool{},
		cases:    map[caseName]*runfile.Case{},
	}
	if err := today.request.Baseline(e.add); err != nil {
		return nil, err
	}
	if err := e.check(); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *earlierRun) add(line runfile.Line) error {
	switch line := line.(type) {
	case *runfile.Tool:
		e.lines[line.Index] = line.Definition
	case *runfile.Case:
		e.cases[caseName{line.Suite, line.ID}] = line
	case *runfile.Trial:
		e.addTrial(line)
	}
	return e.run.Add(line)
}

func (e *earlierRun) addTrial(t *runfile.Trial) {
	at := spot{t.Suite, t.Case, tally.Arm{Model: t.Model, Variant: t.Variant}, t.ToolCount}
	if t.AllTools {
		at.level = 0
	}
	e.searched[at.Arm] = e.searched[at.Arm] || t.Retrieved != nil || len(t.Searches) > 0
	if t.Repeat > 0 && !e.run.Header.Sweep {
		return // every repeat has the same list
	}
	if !slices.Equal(t.Tools, e.last) {
		e.last = t.Tools
	}
	if e.lists[at] == nil {
		e.lists[at] = map[int][]int{}
	}
	e.lists[at][t.Repeat] = e.last
}

// check refuses a baseline that today's run could not be held to.
func (e *earlierRun) check() error {
	if e.run.Header == nil {
		return errors.New("the baseline holds no run")
	}
	if err := e.run.CheckWhole(); err != nil {
		return fmt.Errorf("the baseline is %w", err)
	}
	var planned tally.Run
	if err := e.today.Describe(planned.Add); err != nil {
		return err
	}
	return compare.Comparable(&planned, &e.run, false)
}

func (e *earlierRun) reach(today plan.Job, ask referee.Ask) referee.Reach {
	then := e.source(ask)
	// A run file holds what was wanted only in words, and of a design or a search only what they showed.
	isToolFile := func(v plan.Variant) bool { return v.Name == then.Variant && v.Design == nil }
	plain := then.Variant == runfile.BaseVariant || slices.ContainsFunc(e.today.trials.Variants, isToolFile)
	added := ask.Base.Case == nil
	switch {
	case !plain || e.searched[then.Arm] || then.Case == nil || e.model(today, then.Model) == nil:
		return referee.Unreachable
	case e.run.Header.RunsTools() || then.Case.Sent != nil && (added || !e.today.trials.RunsProgram()):
		return referee.Unreachable // that would take the baseline's program
	case e.run.Header.RunsProgram() && then.Case.Sent == nil:
		return referee.Unreachable
	case !added && (then.Case.Hash != ask.Case.Hash || then.Case.SendsOtherSettings(ask.Case)):
		return referee.Unreachable
	}
	if _, whole := e.tools(then, ask.Repeat); !whole {
		return referee.Unreachable
	}
	job := e.job(today, ask)
	switch {
	case sameRequest(today, job):
		return referee.SameRequest
	case added && !revision.Expressible(today.Case.Case, job.Offered):
		return referee.Unreachable
	}
	return referee.OtherRequest
}

// source returns the spot whose request the baseline is asked with. An added case borrows that of one which has its
// tools and its system prompt today. In a sweep each case has a list of its own, so there is none to borrow.
func (e *earlierRun) source(ask referee.Ask) referee.Spot {
	then := *ask.Base
	if then.Case != nil || e.run.Header.Sweep {
		return then
	}
	added := e.today.trials.Selected[ask.Case.Index]
	for _, c := range e.today.trials.Selected {
		twin := e.cases[caseName{c.Suite.Name, c.ID}]
		if twin != nil && c.Suite == added.Suite && c.System == added.System && slices.Equal(c.Tools, added.Tools) {
			then.Case = twin
			break
		}
	}
	return then
}

func (e *earlierRun) job(today plan.Job, ask referee.Ask) plan.Job {
	then := e.source(ask)
	job := today
	job.Variant = then.Variant
	job.Model = e.model(today, then.Model)
	job.MayBeRefused = true
	job.Offered, _ = e.tools(then, ask.Repeat)
	job.Retrieve = nil
	job.Case = new(*e.today.trials.Selected[ask.Case.Index])
	job.Case.Case = new(*job.Case.Case)
	job.System = then.Case.System
	job.Sent = then.Case.Sent
	// The hashes are equal, so the messages differ at most in those of the system.
	if ask.Base.Case != nil && len(then.Case.History) > 0 {
		job.Messages = then.Case.History
	}
	return job
}

// model returns the baseline's model, if today's connection may reach it. A run file holds no address and no secret.
func (e *earlierRun) model(today plan.Job, name string) *runfile.Model {
	now := today.Model
	for _, then := range e.run.Header.Models {
		if then.Name != name || then.API != now.API {
			continue
		}
		if then.Client != "" && (then.Client != now.Client || then.ClientVersion != now.ClientVersion) {
			return nil // that client is not here to be asked
		}
		for key, value := range then.Params {
			if bytes.Contains(value, []byte(withhold.Placeholder)) && !bytes.Equal(value, now.Params[key]) {
				return nil
			}
		}
		then.Stream = now.Stream
		// --max-cost must count these calls too.
		then.Prices = cmp.Or(then.Prices, now.Prices)
		return &then
	}
	return nil
}

// alias returns the name of the baseline's only model, which is asked at today's address.
func (e *earlierRun) alias() string {
	if then := e.run.Header.Models; len(then) == 1 {
		return then[0].Name
	}
	return ""
}

// tools returns the list that the baseline offered in a repeat or, lacking that, in its first.
func (e *earlierRun) tools(then referee.Spot, repeat int) (list offer.List, whole bool) {
	byRepeat := e.lists[spotOf(then)]
	indexes, found := byRepeat[repeat]
	if !found {
		indexes, found = byRepeat[0]
	}
	for _, index := range indexes {
		if e.parsed[index] == nil {
			tools, err := suites.ToolsFrom([]byte(e.lines[index]))
			if err != nil || len(tools) != 1 {
				return nil, false
			}
			e.parsed[index] = tools[0]
		}
		list = append(list, e.parsed[index])
	}
	return list, found
}

func sameRequest(a, b plan.Job) bool {
	sameText := func(x, y json.RawMessage) bool { return bytes.Equal(x, y) }
	sameTool := func(x, y *tool.Definition) bool { return bytes.Equal(tool.Bare(x), tool.Bare(y)) }
	sameModel := cmp.Or(a.Model.ID, a.Model.Name) == cmp.Or(b.Model.ID, b.Model.Name) &&
		a.Model.Client == b.Model.Client
	return sameModel && a.System == b.System && a.Retrieve == b.Retrieve && a.Sent.Same(b.Sent) &&
		slices.EqualFunc(a.Messages, b.Messages, sameText) &&
		slices.EqualFunc(a.Offered, b.Offered, sameTool) &&
		maps.EqualFunc(a.Model.Params, b.Model.Params, sameText)
}
