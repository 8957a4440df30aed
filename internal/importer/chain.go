package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/score"
	"github.com/tooltrial/tooltrial/internal/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// chain is the exchanges of one conversation, which become one case.
type chain struct {
	exchanges []*exchange
	steps     []step
	// body is the case as it is written, without its id and what it may share with others.
	body *jsonx.Value
}

type step struct {
	user string
	// results holds what came back for each call, where the conversation went on.
	results []string
	// faults is why the reply fails even the expectation made from it. Such a step is the last.
	faults []runfile.Fault
}

// link joins each request to the one that it continues, whatever order they were stored in.
func link(exchanges []*exchange) []*chain {
	slices.SortStableFunc(exchanges, func(a, b *exchange) int { return len(a.Messages) - len(b.Messages) })
	var chains []*chain
	waiting := map[string][]*chain{}
	for _, x := range exchanges {
		end := len(x.Messages)
		for end > 0 && x.Messages[end-1].Role != "assistant" {
			end--
		}
		var c *chain
		if key := x.keyOf(x.Messages[:end]); len(waiting[key]) > 0 && waiting[key][0].extend(x.Messages[end-1], x.Messages[end:]) {
			c, waiting[key] = waiting[key][0], waiting[key][1:]
		} else {
			c = &chain{steps: make([]step, 1)}
			chains = append(chains, c)
		}
		last := &c.steps[len(c.steps)-1]
		if c.exchanges, last.faults = append(c.exchanges, x), x.faults(); len(last.faults) == 0 {
			key := x.keyOf(append(slices.Clip(x.Messages), x.turn()))
			waiting[key] = append(waiting[key], c)
		}
	}
	slices.SortFunc(chains, func(a, b *chain) int { return a.exchanges[0].order - b.exchanges[0].order })
	return chains
}

// keyOf stands for a conversation on this exchange's model and tools. Applications rewrite ids, spacing and the text beside calls.
func (x *exchange) keyOf(messages []wire.Message) string {
	parts := []string{x.Model, string(x.API), x.set.key}
	for _, m := range messages {
		if parts = append(parts, m.Role); len(m.Calls) == 0 {
			parts = append(parts, strings.TrimSpace(m.Text))
		}
		if m.Media != nil {
			parts = append(parts, m.Media.String())
		}
		for _, call := range m.Calls {
			parts = append(parts, call.Name, canonical(call.Arguments))
		}
	}
	return lexical.Hash(parts...)
}

func canonical(arguments string) string {
	if v, err := jsonx.ParseLoose([]byte(cmp.Or(arguments, "{}"))); err == nil {
		return v.Sorted().String()
	}
	return arguments
}

// extend adds a step if what follows the assistant's turn is a result for each call, and at most one message of the user's.
func (c *chain) extend(turn wire.Message, tail []wire.Message) bool {
	var next step
	if last := len(tail) - 1; last >= 0 && tail[last].Role == "user" && tail[last].Media == nil && tail[last].Text != "" {
		next.user, tail = tail[last].Text, tail[:last]
	}
	if len(tail) != len(turn.Calls) || len(tail) == 0 && next.user == "" {
		return false
	}
	tail = slices.Clone(tail)
	var results []string
	byCall := map[wire.Call]string{}
	for _, call := range turn.Calls {
		i := slices.IndexFunc(tail, func(m wire.Message) bool { return m.Role == "tool" && m.CallID == call.ID })
		same := wire.Call{Name: call.Name, Arguments: canonical(call.Arguments)}
		if earlier, repeated := byCall[same]; i < 0 || repeated && earlier != tail[i].Text {
			return false
		}
		byCall[same], results, tail = tail[i].Text, append(results, tail[i].Text), slices.Delete(tail, i, i+1)
	}
	c.steps[len(c.steps)-1].results, c.steps = results, append(c.steps, next)
	return true
}

// choice returns the request's tool choice, where a suite can state it and it is not the default.
func (x *exchange) choice() string {
	if len(x.set.tools) > 0 && (x.ToolChoice == "none" || x.ToolChoice == "required" || tool.Find(x.set.tools, x.ToolChoice) != nil) {
		return x.ToolChoice
	}
	return ""
}

// faults scores the reply against its own calls.
func (x *exchange) faults() []runfile.Fault {
	expected := []suites.Expected{}
	for _, call := range x.answer.Reply.Calls {
		if tool.Find(x.set.tools, call.Name) != nil {
			expected = append(expected, suites.Expected{Tool: call.Name})
		}
	}
	own := &suites.Step{Expect: [][]suites.Expected{expected}, MaxRounds: 1, ToolChoice: x.choice(), ParallelToolCalls: x.Parallel, ResponseSchema: formatTool(x.format)}
	verdict, err := score.Step(own, x.set.tools, []*wire.Reply{x.answer.Reply})
	if err != nil {
		return []runfile.Fault{{Message: err.Error()}}
	}
	return verdict.Faults
}

// spread picks n cases, each for the tool that has the fewest so far.
func spread(cases []*chain, n int) []*chain {
	groups := map[string][]*chain{}
	for _, c := range cases {
		names := c.called()
		for _, name := range names {
			groups[name] = append(groups[name], c)
		}
	}
	names := slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(len(groups[a])-len(groups[b]), cmp.Compare(a, b)) })
	picked, covered := map[*chain]bool{}, map[string]int{}
	for len(picked) < n {
		name := slices.MinFunc(names, func(a, b string) int { return covered[a] - covered[b] })
		if c := groups[name][0]; !picked[c] {
			picked[c] = true
			for _, called := range c.called() {
				covered[called]++
			}
		}
		if groups[name] = groups[name][1:]; len(groups[name]) == 0 {
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		}
	}
	return slices.DeleteFunc(cases, func(c *chain) bool { return !picked[c] })
}

// called names the tools that a conversation called, or holds "" alone if it called none.
func (c *chain) called() []string {
	var names []string
	for _, x := range c.exchanges {
		for _, call := range x.answer.Reply.Calls {
			names = append(names, call.Name)
		}
	}
	if len(names) == 0 {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
