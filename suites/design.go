package suites

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Design is another way to offer the abilities of a suite: tools merged, split or renamed, another system prompt, or
// a search in front. It is read-only. [Design.Translate] applies it.
type Design struct {
	file  string
	files []string
	// source is the mapping under `design:`.
	source *jsonx.Value

	added    []*Tool
	removed  []*jsonx.Value
	renamed  []jsonx.Member
	mapped   []mapping
	rewrites []jsonx.Member
	// system is nil where the suite's stays.
	system   *string
	retrieve *Retrieval
	warnings []string
	partial  bool
}

// mapping says what a call of one tool becomes.
type mapping struct {
	from, to *jsonx.Value
	// constants is a mapping, which may be empty.
	constants *jsonx.Value
}

// Retrieving returns the design that only puts a search in front of the tools. spec is BY:TOP[:MODE], as in bm25:10.
func Retrieving(spec string) (*Design, error) {
	parts := strings.Split(spec, ":")
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
		return nil, fmt.Errorf("%q is not BY:TOP[:MODE], such as bm25:10 or bm25:5:search", spec)
	}
	top, err := strconv.Atoi(parts[1])
	if err != nil {
		return nil, fmt.Errorf("%q is not BY:TOP[:MODE]: %q is not a whole number", spec, parts[1])
	}
	retrieve := jsonx.Pair("top", jsonx.NewNumber(strconv.Itoa(top))).Add("by", jsonx.NewString(parts[0]))
	if len(parts) == 3 {
		retrieve.Add("mode", jsonx.NewString(parts[2]))
	}
	return newParser(spec, nil).parseDesign(jsonx.Pair("design", jsonx.Pair("retrieve", retrieve)))
}

// File returns the name that the design was read under.
func (d *Design) File() string { return d.file }

// Files returns the paths of the tool files and the prompt that the design refers to.
func (d *Design) Files() []string { return slices.Clone(d.files) }

// Partial returns the design for some of the suites that it was written for: what these lack is no mistake.
func (d *Design) Partial() *Design {
	partial := *d
	partial.partial = true
	return &partial
}

// Retrieval returns the search that the design puts in front of the tools, or nil if it adds none.
func (d *Design) Retrieval() *Retrieval { return d.retrieve }

// Added returns the definitions under add.
func (d *Design) Added() []*Tool { return slices.Clone(d.added) }

// JSON returns the design with all that its files hold written into it. [ParseDesign] reads that back.
func (d *Design) JSON() []byte {
	whole := jsonx.NewObject()
	for _, key := range designKeys {
		switch v := d.source.Get(key); {
		case !v.Given():
		case key == "add":
			whole.Add(key, inlined(d.added))
		case key == "system":
			whole.Add(key, jsonx.NewString(*d.system))
		default:
			whole.Add(key, v)
		}
	}
	return jsonx.Pair("design", whole).Append(nil)
}

func inlined(tools []*Tool) *jsonx.Value {
	list := jsonx.NewArray()
	write := tool.Instructing(tool.Bare)
	for _, t := range tools {
		v, _ := jsonx.Parse(write(t)) // it was read from JSON or YAML
		if tool.IsFunction(t) && t.Parameters == nil {
			v = v.Without("parameters")
		}
		list.Items = append(list.Items, v)
	}
	return list
}

// always returns the names that the design's search leaves in sight.
func (d *Design) always() []*jsonx.Value { return document.OneOrMany(d.source.At("/retrieve/always")) }
