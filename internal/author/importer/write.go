package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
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
	lists        map[*toolset]*jsonx.Value
	// shared holds definitions and system prompts by their JSON.
	shared  map[string]*jsonx.Value
	formats map[*jsonx.Value]bool
	// size and values measure the cases so far.
	size, values int
}

// drafted is a case, before it is known which system prompt and tools are the suite's own.
type drafted struct {
	id                  string
	system, tools, body *jsonx.Value
}

func newWriter() *writer {
	return &writer{
		ids:     suitewriter.IDs{},
		anchors: suitewriter.IDs{},
		lists:   map[*toolset]*jsonx.Value{},
		shared:  map[string]*jsonx.Value{},
		formats: map[*jsonx.Value]bool{},
	}
}

func writeSuite(path string, chains []chain, store *spool) ([]byte, error) {
	w := newWriter()
	cases, err := w.draftAll(chains, store)
	if err != nil {
		return nil, err
	}
	text, err := w.encode(path, w.suite(cases))
	if len(text) > document.MaxBytes {
		return nil, errLargeSuite
	}
	return text, err
}

func (w *writer) draftAll(chains []chain, store *spool) ([]drafted, error) {
	var cases []drafted
	for _, c := range chains {
		exchanges, err := store.loadChain(c)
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
	for _, x := range exchanges {
		if x.format != nil && !w.formats[x.format] {
			w.formats[x.format] = true
			w.share(x.format, "output")
		}
	}
	system, _ := first.opening()
	d := drafted{
		id:     w.ids.For(cmp.Or(first.prompt(), strings.Join(c.called(), " "))),
		system: w.once(jsonx.NewString(strings.Clone(system)), "system"),
		tools:  w.tools(first.set),
		body:   caseBody(exchanges, &w.Document),
	}
	w.adopt(d.body)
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

func (w *writer) tools(set *toolset) *jsonx.Value {
	if w.lists[set] == nil {
		list := jsonx.NewArray()
		for _, d := range set.tools {
			list.Items = append(list.Items, w.once(jsonx.MustParse(string(tool.Bare(d))), d.Name))
		}
		w.lists[set] = w.share(list, "tools")
		w.values += len(list.Items)
	}
	return w.lists[set]
}

func commonest(cases []drafted, of func(drafted) *jsonx.Value) (best *jsonx.Value) {
	counts := map[*jsonx.Value]int{}
	for _, c := range cases {
		counts[of(c)]++
		if counts[of(c)] > counts[best] {
			best = of(c)
		}
	}
	return best
}

// suite lays the cases out, with the commonest system prompt and tools as the suite's own.
func (w *writer) suite(cases []drafted) *jsonx.Value {
	system := commonest(cases, func(c drafted) *jsonx.Value { return c.system })
	tools := commonest(cases, func(c drafted) *jsonx.Value { return c.tools })
	list := caseList(cases, system, func(own *jsonx.Value) bool { return own == tools })
	root := jsonx.NewObject()
	if system.Text != "" {
		root.Add("system", system)
	}
	const heading = "Imported from recorded traffic: %s. " +
		"Each expects what the model did, right or wrong, so review them."
	w.Comment(root, fmt.Sprintf(heading, phrase.Count(len(cases), "case")))
	return root.Add("tools", tools).Add("cases", list)
}

// caseList writes cases, each with its own system prompt and tools where they are not the suite's.
func caseList(cases []drafted, system *jsonx.Value, areSuites func(tools *jsonx.Value) bool) *jsonx.Value {
	list := jsonx.NewArray()
	for _, c := range cases {
		v := jsonx.Pair("id", jsonx.NewString(c.id))
		if !system.Is(jsonx.String) || c.system.Text != system.Text {
			v.Add("system", c.system)
		}
		if !areSuites(c.tools) {
			v.Add("tools", c.tools)
		}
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
