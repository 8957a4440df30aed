package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/draft"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// writer makes cases of conversations. What several cases have in common is one value, written once.
type writer struct {
	draft.Document
	anchors     draft.IDs
	definitions map[*tool.Definition]*jsonx.Value
	lists       map[*toolset]*jsonx.Value
	shared      map[string]*jsonx.Value
}

func newWriter() *writer {
	return &writer{anchors: draft.IDs{}, definitions: map[*tool.Definition]*jsonx.Value{}, lists: map[*toolset]*jsonx.Value{}, shared: map[string]*jsonx.Value{}}
}

// distinct gives each conversation its body, and drops those that would make the same case as an earlier one.
func (w *writer) distinct(chains []*chain, summary *Summary) []*chain {
	seen := map[string]bool{}
	return slices.DeleteFunc(chains, func(c *chain) bool {
		c.body = w.body(c)
		_, opening := c.opening()
		key := lexical.Hash(c.system(), c.exchanges[0].set.key, c.exchanges[0].keyOf(opening), c.body.Without("messages").Sorted().String())
		duplicate := seen[key]
		if seen[key] = true; duplicate {
			summary.Merged++
		}
		return duplicate
	})
}

func (c *chain) opening() (system, rest []wire.Message) {
	if system, rest = splitSystem(c.exchanges[0].Messages); len(rest) == 0 {
		return nil, system
	}
	return system, rest
}

func (c *chain) system() string {
	if system, _ := c.opening(); len(system) > 0 {
		return system[0].Text
	}
	return ""
}

func (c *chain) prompt() string {
	for _, m := range slices.Backward(c.exchanges[0].Messages) {
		if m.Role == "user" {
			return m.Text
		}
	}
	return ""
}

func (w *writer) body(c *chain) *jsonx.Value {
	body := jsonx.NewObject()
	if _, rest := c.opening(); len(rest) == 1 && rest[0].Role == "user" && rest[0].Media == nil && rest[0].Text != "" {
		body.Add("prompt", jsonx.NewString(rest[0].Text))
	} else {
		messages := jsonx.NewArray()
		for _, m := range rest {
			messages.Items = append(messages.Items, m.Chat())
		}
		body.Add("messages", messages)
	}
	if len(c.steps) == 1 {
		return w.step(body, c.exchanges[0], c.steps[0])
	}
	steps := jsonx.NewArray()
	for i, s := range c.steps {
		steps.Items = append(steps.Items, w.step(jsonx.NewObject(), c.exchanges[i], s))
	}
	return body.Add("steps", steps)
}

func (w *writer) step(v *jsonx.Value, x *exchange, s step) *jsonx.Value {
	if s.user != "" {
		v.Add("user", jsonx.NewString(s.user))
	}
	if choice := x.choice(); choice != "" {
		v.Add("tool_choice", jsonx.NewString(choice))
	}
	if x.Parallel != nil && !*x.Parallel {
		v.Add("parallel_tool_calls", jsonx.NewBool(false))
	}
	if x.format != nil {
		v.Add("response_schema", w.once(x.format, "output"))
	}
	expect := jsonx.NewArray()
	for _, call := range x.answer.Reply.Calls {
		if called := tool.Find(x.set.tools, call.Name); called != nil {
			expect.Items = append(expect.Items, w.expectation(called, call))
		}
	}
	if len(s.faults) > 0 {
		w.Comment(expect, "The recorded reply fails: "+s.faults[0].Message)
	}
	return v.Add("expect", expect).Add("results", results(x.answer.Reply.Calls, s.results))
}

// expectation leaves the arguments open where they break the schema, as a suite cannot expect those.
func (w *writer) expectation(called *tool.Definition, call wire.Call) *jsonx.Value {
	if arguments, err := tool.Arguments(called, call.Arguments); err == nil {
		return w.Expectation(called, arguments)
	}
	return w.Comment(jsonx.NewString(call.Name), "was: "+call.Arguments)
}

// results returns what came back by tool and, where calls of one tool got different results, by arguments.
func results(calls []wire.Call, contents []string) *jsonx.Value {
	if len(contents) == 0 {
		return nil
	}
	rules, differ := jsonx.NewObject(), map[string]bool{}
	for i, call := range calls {
		first := slices.IndexFunc(calls, func(other wire.Call) bool { return other.Name == call.Name })
		if differ[call.Name] = differ[call.Name] || contents[i] != contents[first]; first == i {
			rules.Add(call.Name, jsonx.NewArray())
		}
		arguments, _ := jsonx.ParseLoose([]byte(call.Arguments))
		list := rules.Get(call.Name)
		list.Items = append(list.Items, jsonx.Pair("when", jsonx.Pair("$exact", arguments)).Add("result", asData(contents[i])))
	}
	for i, member := range rules.Members {
		if !differ[member.Key] {
			rules.Members[i].Value = member.Value.Items[0].Get("result")
		}
	}
	return rules
}

// asData writes a result that is JSON as YAML, unless it would be read as a list of rules.
func asData(content string) *jsonx.Value {
	v, err := jsonx.Parse([]byte(content))
	if err != nil || !v.Is(jsonx.Object) && !v.Is(jsonx.Array) || len(v.Items) > 0 && v.Items[0].Get("when") != nil {
		return jsonx.NewString(content)
	}
	return v
}

var notInAnchor = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (w *writer) share(v *jsonx.Value, name string) *jsonx.Value {
	return w.Share(v, w.anchors.For(notInAnchor.ReplaceAllString(name, "-")))
}

func (w *writer) once(v *jsonx.Value, name string) *jsonx.Value {
	key := v.String()
	if w.shared[key] == nil {
		w.shared[key] = w.share(v, name)
	}
	return w.shared[key]
}

func (w *writer) tools(set *toolset) *jsonx.Value {
	if w.lists[set] == nil {
		list := jsonx.NewArray()
		for _, d := range set.tools {
			if w.definitions[d] == nil {
				w.definitions[d] = w.share(jsonx.MustParse(string(tool.Bare(d))), d.Name)
			}
			list.Items = append(list.Items, w.definitions[d])
		}
		w.lists[set] = w.share(list, "tools")
	}
	return w.lists[set]
}

func commonest[T comparable](cases []*chain, of func(*chain) T) (best T) {
	counts := map[T]int{}
	for _, c := range cases {
		if counts[of(c)]++; counts[of(c)] > counts[best] {
			best = of(c)
		}
	}
	return best
}

// suite writes the cases, with the commonest system prompt and tools as the suite's own.
func (w *writer) suite(path string, cases []*chain) ([]byte, error) {
	system, set := commonest(cases, (*chain).system), commonest(cases, func(c *chain) *toolset { return c.exchanges[0].set })
	root, list, ids := jsonx.NewObject(), jsonx.NewArray(), draft.IDs{}
	w.Comment(root, fmt.Sprintf("Imported from recorded traffic: %s. Each expects what the model did, right or wrong, so review them.", lexical.Count(len(cases), "case")))
	if system != "" {
		root.Add("system", jsonx.NewString(system))
	}
	for _, c := range cases {
		v := jsonx.Pair("id", jsonx.NewString(ids.For(cmp.Or(c.prompt(), strings.Join(c.called(), " ")))))
		if own := c.system(); own != system {
			v.Add("system", w.once(jsonx.NewString(own), "system"))
		}
		if own := c.exchanges[0].set; own != set {
			v.Add("tools", w.tools(own))
		}
		v.Members = append(v.Members, c.body.Members...)
		list.Items = append(list.Items, v)
	}
	if root.Add("tools", w.tools(set)).Add("cases", list); document.HasExtension(path, ".json") {
		return append(jsonx.Indent(root.Append(nil)), '\n'), nil
	}
	return w.YAML(root)
}
