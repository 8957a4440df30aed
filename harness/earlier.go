package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites"
)

// earlierRun is a baseline, with what it takes to make its requests again.
type earlierRun struct {
	today *Plan
	run   analysis.Run
	// lines holds the definitions by their indexes, and parsed those that have been needed.
	lines  map[int]json.RawMessage
	parsed map[int]*tool.Definition
	// lists holds the indexes of the tools that each repeat was offered. last is the list most recently added.
	lists map[spot]map[int][]int
	last  []int
	// searched holds the arms whose tools were behind a search.
	searched map[analysis.Arm]bool
}

func newEarlierRun(today *Plan) *earlierRun {
	return &earlierRun{
		today:    today,
		lines:    map[int]json.RawMessage{},
		parsed:   map[int]*tool.Definition{},
		lists:    map[spot]map[int][]int{},
		searched: map[analysis.Arm]bool{},
	}
}

func (e *earlierRun) add(line runfile.Line) error {
	switch line := line.(type) {
	case *runfile.Tool:
		e.lines[line.Index] = line.Definition
	case *runfile.Trial:
		e.addTrial(line)
	}
	return e.run.Add(line)
}

func (e *earlierRun) addTrial(t *runfile.Trial) {
	at := spot{t.Suite, t.Case, analysis.Arm{Model: t.Model, Variant: t.Variant}, t.ToolCount}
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
	if gaps := e.run.Gaps(false); len(gaps) > 0 {
		return errors.New("the baseline is " + strings.Join(gaps, "; "))
	}
	var planned analysis.Run
	if err := e.today.Describe(planned.Add); err != nil {
		return err
	}
	return planned.Comparable(&e.run, false)
}

// differs reports whether the baseline's request can be made again, and is another than today's job makes.
func (e *earlierRun) differs(today plan.Job, ask analysis.Ask) bool {
	then := ask.Earlier
	// A run file holds what was wanted only in words, and of a design or a search only what they showed.
	isToolFile := func(v plan.Variant) bool { return v.Name == then.Variant && v.Design == nil }
	plain := then.Variant == runfile.BaseVariant || slices.ContainsFunc(e.today.trials.Variants, isToolFile)
	if !plain || e.searched[then.Arm] || then.Case.Hash != ask.Case.Hash || e.model(today, then.Model) == nil {
		return false
	}
	if _, whole := e.tools(ask); !whole {
		return false
	}
	return !sameRequest(today, e.job(today, ask))
}

// job returns the job that makes the baseline's request. differs must have held for the ask's spot.
func (e *earlierRun) job(today plan.Job, ask analysis.Ask) plan.Job {
	then := ask.Earlier
	job := today
	job.Variant = then.Variant
	job.Model = e.model(today, then.Model)
	job.Offered, _ = e.tools(ask)
	job.Retrieve = nil
	job.Case = new(*e.today.trials.Selected[ask.Case.Index])
	job.Case.Case = new(*job.Case.Case)
	job.System = then.Case.System
	// The hashes are equal, so the messages differ at most in those of the system.
	if len(then.Case.History) > 0 {
		job.Messages = then.Case.History
	}
	return job
}

// model returns the baseline's model, if today's connection reaches it. A run file holds no address and no secret.
func (e *earlierRun) model(today plan.Job, name string) *runfile.Model {
	now := today.Model
	for _, then := range e.run.Header.Models {
		if then.Name != name || then.Name != now.Name || then.ID != now.ID || then.API != now.API {
			continue
		}
		for key, value := range then.Params {
			if bytes.Contains(value, []byte(withhold.Placeholder)) && !bytes.Equal(value, now.Params[key]) {
				return nil
			}
		}
		model := *now
		model.Params = then.Params
		return &model
	}
	return nil
}

// tools returns the list that the baseline offered in an ask's repeat or, lacking that, in its first.
func (e *earlierRun) tools(ask analysis.Ask) (list offer.List, whole bool) {
	byRepeat := e.lists[spotOf(*ask.Earlier)]
	indexes, found := byRepeat[ask.Repeat]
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
	return a.System == b.System && a.Retrieve == b.Retrieve &&
		slices.EqualFunc(a.Messages, b.Messages, sameText) &&
		slices.EqualFunc(a.Offered, b.Offered, sameTool) &&
		maps.EqualFunc(a.Model.Params, b.Model.Params, sameText)
}
