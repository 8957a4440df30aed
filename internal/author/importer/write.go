package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// maxValues is the limit on the values in a suite's cases, as YAML takes hundreds of bytes of memory for each.
const maxValues = 1_000_000

var errLargeSuite = fmt.Errorf(
	"the suite would pass the limit of %d MiB or %d values, so nothing was written; --sample N makes a smaller one",
	document.MaxBytes>>20, maxValues)

// writer makes a suite of conversations. What several cases have in common is one value, written once.
type writer struct {
	suitewriter.Document
	ids, anchors suitewriter.IDs
	home         home
	summary      *Summary
	// lists holds the cases' own lists of tools, by their JSON.
	lists map[string]*jsonx.Value
	// shared holds definitions and system prompts by their JSON.
	shared  map[string]*jsonx.Value
	formats map[*jsonx.Value]bool
	// size and values measure the cases so far.
	size, values int
}

// drafted is a case, before it is known which system prompt is the suite's own. Its tools are nil for the suite's.
type drafted struct {
	id string
	// conversation is the log's id for it, if any, and model the one that answered.
	conversation, model string
	exchanges           int
	// foreign is set where it has none of the suite's tools.
	foreign                   bool
	system, tools, tags, body *jsonx.Value
}

func newWriter(tools []*tool.Definition, summary *Summary) *writer {
	return &writer{
		home:    newHome(tools),
		summary: summary,
		ids:     suitewriter.IDs{},
		anchors: suitewriter.IDs{},
		lists:   map[string]*jsonx.Value{},
		shared:  map[string]*jsonx.Value{},
		formats: map[*jsonx.Value]bool{},
	}
}

// writeSuite makes a new suite. It refers to the given tools or, with none, holds the commonest logged ones.
func writeSuite(path string, given []*tool.Definition, chains []chain, from *loader, summary *Summary) ([]byte, error) {
	tools := given
	if len(given) == 0 {
		tools = commonestTools(chains)
	}
	w := newWriter(tools, summary)
	cases, err := w.draftAll(chains, from)
	if err != nil {
		return nil, err
	}
	text, err := w.encode(path, w.suite(suitewriter.ToolList(path, tools), cases))
	if len(text) > document.MaxBytes {
		return nil, errLargeSuite
	}
	return text, err
}

func (w *writer) draftAll(chains []chain, from *loader) ([]drafted, error) {
	var cases []drafted
	for _, c := range chains {
		exchanges, err := from.load(c)
		if err != nil {
			return nil, err
		}
		cases = append(cases, w.draft(c, exchanges))
		if w.size > document.MaxBytes || w.values > maxValues {
			return nil, errLargeSuite
		}
	}
	return cases, nil
}

func (w *writer) draft(c chain, exchanges []*exchange) drafted {
	first := exchanges[0]
	for _, change := range w.home.adopt(exchanges) {
		w.summary.Changed[change] += len(exchanges)
	}
	for _, x := range exchanges {
		if x.format != nil && !w.formats[x.format] {
			w.formats[x.format] = true
			w.share(x.format, "output")
		}
	}
	system, _ := first.opening()
	d := drafted{
		id:           w.ids.For(cmp.Or(withhold.Impersonal(first.prompt()), strings.Join(c.called(), " "))),
		conversation: c[0].conversation,
		model:        strings.Clone(first.model.Name),
		tags:         tagsOf(exchanges),
		exchanges:    len(exchanges),
		foreign:      !slices.ContainsFunc(first.set.tools, w.home.has),
		system:       w.once(jsonx.NewString(strings.Clone(system)), "system"),
		tools:        w.tools(first.set.tools),
		body:         caseBody(exchanges, &w.Document),
	}
	w.adopt(d.body)
	last := exchanges[len(exchanges)-1]
	last.eachText(w.summary.Personal.Note)
	last.answer.Reply.ChangedBy(w.summary.Personal.Note)
	return d
}

// adopt measures a value, and copies its texts, each of which would keep a whole request in memory.
func (w *writer) adopt(v *jsonx.Value) {
	if w.formats[v] {
		return
	}
	v.Text = strings.Clone(v.Text)
	w.size += len(v.Text)
	w.values++
	for _, item := range v.Items {
		w.adopt(item)
	}
	for i, member := range v.Members {
		v.Members[i].Key = strings.Clone(member.Key)
		w.size += len(member.Key)
		w.adopt(member.Value)
	}
}

var notInAnchor = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (w *writer) share(v *jsonx.Value, name string) *jsonx.Value {
	return w.Share(v, w.anchors.For(notInAnchor.ReplaceAllString(name, "-")))
}

// once returns the first value that was equal to v.
func (w *writer) once(v *jsonx.Value, name string) *jsonx.Value {
	key := v.String()
	if w.shared[key] == nil {
		w.shared[key] = w.share(v, name)
		w.size += len(key)
	}
	return w.shared[key]
}

// tools returns a case's list, which names the suite's and defines only what that lacks. It is nil for all of them.
func (w *writer) tools(tools []*tool.Definition) *jsonx.Value {
	if w.home.isAll(tools) {
		return nil
	}
	list := jsonx.NewArray()
	for _, d := range tools {
		if w.home.has(d) {
			list.Items = append(list.Items, jsonx.NewString(d.Name))
		} else {
			list.Items = append(list.Items, w.once(jsonx.MustParse(string(tool.Bare(d))), d.Name))
		}
	}
	key := stable.Hash(list.String())
	if w.lists[key] == nil {
		w.lists[key] = w.share(list, "tools")
		w.values += len(list.Items)
	}
	return w.lists[key]
}

// suite lays the cases out, with the commonest system prompt as the suite's own.
func (w *writer) suite(tools *jsonx.Value, cases []drafted) *jsonx.Value {
	system := commonest(cases, func(c drafted) *jsonx.Value { return c.system })
	list := w.caseList(cases, func(c drafted) bool { return c.system != system })
	root := jsonx.NewObject()
	if system.Text != "" {
		root.Add("system", system)
	}
	const heading = "Imported from recorded traffic: %s. " +
		"Each expects what the model did, right or wrong, so review them."
	w.Comment(root, fmt.Sprintf(heading, phrase.Count(len(cases), "case")))
	return root.Add("tools", tools).Add("cases", list)
}

func (w *writer) caseList(cases []drafted, hasOwnSystem func(drafted) bool) *jsonx.Value {
	list := jsonx.NewArray()
	for _, c := range cases {
		v := jsonx.Pair("id", jsonx.NewString(c.id))
		if c.conversation != "" {
			v.Add("conversation", jsonx.NewString(c.conversation))
		}
		v.Add("logged_by", jsonx.NewString(c.model)).Add("tags", c.tags)
		if hasOwnSystem(c) {
			v.Add("system", c.system)
			w.summary.OwnSystems++
		}
		v.Add("tools", c.tools)
		v.Members = append(v.Members, c.body.Members...)
		list.Items = append(list.Items, v)
	}
	return list
}

func (w *writer) encode(path string, root *jsonx.Value) ([]byte, error) {
	if !document.HasExtension(path, ".json") {
		return w.YAML(root)
	}
	// JSON has no aliases, so what the cases share counts each time.
	size := 0
	for _, c := range root.Get("cases").Items {
		size += len(c.Append(nil))
		if size > document.MaxBytes {
			return nil, errLargeSuite
		}
	}
	return append(jsonx.Indent(root.Append(nil)), '\n'), nil
}
