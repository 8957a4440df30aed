// Package suitewriter writes suites as YAML that a person would want to edit.
// It assumes that the values it is given make a valid suite, and decides only how they look.
package suitewriter

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Document holds what YAML can say about values and JSON cannot. Its zero value is ready.
type Document struct {
	comments map[*jsonx.Value]string
	names    map[*jsonx.Value]string
	written  map[*jsonx.Value]*yaml.Node
}

const longestComment = 300

// Comment puts a remark above an item of a list, or above the key of a member. It returns v.
func (d *Document) Comment(v *jsonx.Value, text string) *jsonx.Value {
	if d.comments == nil {
		d.comments = map[*jsonx.Value]string{}
	}
	line := phrase.Printable(phrase.Clip(strings.Join(strings.Fields(text), " "), longestComment))
	line = strings.Map(allowedInComment, line)
	d.comments[v] = strings.TrimPrefix(d.comments[v]+"\n# "+line, "\n")
	return v
}

// allowedInComment replaces the characters that YAML takes only as escapes, which a comment cannot hold.
func allowedInComment(r rune) rune {
	if r == '\uFEFF' || r == '\uFFFE' || r == '\uFFFF' {
		return unicode.ReplacementChar
	}
	return r
}

// Share has v written once: each further use is an alias with this name. It returns v.
func (d *Document) Share(v *jsonx.Value, name string) *jsonx.Value {
	if d.names == nil {
		d.names = map[*jsonx.Value]string{}
	}
	d.names[v] = name
	return v
}

// YAML writes a mapping, below the comments on it.
func (d *Document) YAML(root *jsonx.Value) ([]byte, error) {
	d.written = map[*jsonx.Value]*yaml.Node{}
	var text bytes.Buffer
	if heading := d.comments[root]; heading != "" {
		text.WriteString(heading + "\n")
	}
	node := d.layOut(root, 0).Node
	clear(d.written)
	further := cutCases(node)
	if err := dump(&text, node); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(further, casesAtOnce) {
		var lines bytes.Buffer
		node.Content = []*yaml.Node{
			{Kind: yaml.ScalarNode, Value: "cases"},
			{Kind: yaml.SequenceNode, Content: batch},
		}
		if err := dump(&lines, node); err != nil {
			return nil, err
		}
		_, items, _ := bytes.Cut(lines.Bytes(), []byte("\n"))
		text.Write(items)
		clear(batch) // lets go of what has been written
	}
	return text.Bytes(), nil
}

// casesAtOnce bounds memory, as the dumper keeps hundreds of bytes for each value until it is closed.
const casesAtOnce = 200

// cutCases takes all but the first cases out of a mapping that ends in them.
func cutCases(root *yaml.Node) []*yaml.Node {
	last := len(root.Content) - 1
	if last < 1 || root.Content[last-1].Value != "cases" || len(root.Content[last].Content) <= casesAtOnce {
		return nil
	}
	list := root.Content[last]
	further := list.Content[casesAtOnce:]
	list.Content = list.Content[:casesAtOnce]
	return further
}

func dump(text *bytes.Buffer, node *yaml.Node) error {
	dumper, err := yaml.NewDumper(text,
		yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false), yaml.WithUnicode(true))
	if err != nil {
		return err
	}
	return errors.Join(dumper.Dump(node), dumper.Close())
}
