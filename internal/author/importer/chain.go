package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/author/traces"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// entry is the little that stays in memory of an exchange: enough to link, merge and sample it. Its keys are hashes.
type entry struct {
	ticket
	origin traces.Origin
	// conversation is the id that the log has for it, after masking, or "".
	conversation string
	length       int
	// opening is the key of its messages without the system prompt, and user that of the user's words in its sequel.
	opening, user string
	// whole is the key of its messages, and step that of its settings and expectation.
	whole, step string
	// continues is the key of the conversation that it can be a further step of, or "".
	continues string
	// leaves is the key of the conversation after its reply. It is "" if the reply fails, as a case stops there.
	leaves string
	// called names the tools that its reply called.
	called []string
}

func (e *entry) describe(x *exchange) {
	step := jsonx.NewObject()
	x.addStep(step, new(suitewriter.Document))
	*e = entry{
		origin:       e.origin,
		conversation: e.conversation,
		length:       len(x.messages),
		opening:      openingKey(x.messages),
		whole:        x.keyOf(x.messages),
		step:         stable.Hash(step.Sorted().String()),
	}
	if next, ok := x.sequel(); ok {
		e.user = userKey(next.user)
		stem, _ := x.split()
		e.continues = x.keyOf(stem)
	}
	if x.fault() == "" {
		e.leaves = x.keyOf(append(slices.Clip(x.messages), x.turn()))
	}
	for _, call := range x.answer.Reply.Calls {
		e.called = append(e.called, strings.Clone(call.Name)) // a copy lets go of the reply
	}
}

// chain is the exchanges of one conversation, which become one case.
type chain []*entry

// link joins each request to the one that it continues, whatever order they were stored in.
func link(entries []*entry) []chain {
	shortestFirst := make([]int, len(entries))
	for i := range entries {
		shortestFirst[i] = i
	}
	slices.SortStableFunc(shortestFirst, func(a, b int) int { return entries[a].length - entries[b].length })
	wanted := map[string]bool{}
	for _, e := range entries {
		if e.continues != "" {
			wanted[e.continues] = true
		}
	}
	// A chain is kept at the place of its first entry, so that cases come in the traffic's order.
	chains := make([]chain, len(entries))
	waiting := queues{}
	for _, place := range shortestFirst {
		e := entries[place]
		if earlier, found := waiting.take(e.within(e.continues)); found {
			place = earlier
		}
		chains[place] = append(chains[place], e)
		if wanted[e.leaves] {
			waiting.put(e.within(e.leaves), place)
		}
	}
	return slices.DeleteFunc(chains, func(c chain) bool { return c == nil })
}

// distinct drops the conversations that would make the same case as an earlier one.
func distinct(chains []chain) []chain {
	seen := map[string]bool{}
	kept := chains[:0]
	for _, c := range chains {
		var parts []string
		for _, e := range c {
			parts = append(parts, e.whole, e.step)
		}
		if key := stable.Hash(parts...); !seen[key] {
			seen[key] = true
			kept = append(kept, c)
		}
	}
	return kept
}

// spread picks n cases, each for the tool that has the fewest so far. n must be less than their number.
func spread(cases []chain, n int) []chain {
	callers := map[string][]int{}
	for i, c := range cases {
		for _, name := range c.called() {
			callers[name] = append(callers[name], i)
		}
	}
	rarestFirst := slices.SortedFunc(maps.Keys(callers), func(a, b string) int {
		return cmp.Or(len(callers[a])-len(callers[b]), cmp.Compare(a, b))
	})
	picked := map[int]bool{}
	covered := map[string]int{}
	for len(picked) < n {
		name := slices.MinFunc(rarestFirst, func(a, b string) int { return covered[a] - covered[b] })
		if i := callers[name][0]; !picked[i] {
			picked[i] = true
			for _, called := range cases[i].called() {
				covered[called]++
			}
		}
		callers[name] = callers[name][1:]
		if len(callers[name]) == 0 {
			rarestFirst = slices.DeleteFunc(rarestFirst, func(other string) bool { return other == name })
		}
	}
	var sample []chain
	for _, i := range slices.Sorted(maps.Keys(picked)) {
		sample = append(sample, cases[i])
	}
	return sample
}

// called names the tools that a conversation called, or holds "" alone if it called none.
func (c chain) called() []string {
	var names []string
	for _, e := range c {
		names = append(names, e.called...)
	}
	if len(names) == 0 {
		return []string{""}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
