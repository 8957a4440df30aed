// Package suitewriter writes suites as YAML that a person would want to edit.
// It assumes that the values it is given make a valid suite, and decides only how they look.
package suitewriter

import (
	"bytes"
	"errors"
	"strings"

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
	d.comments[v] = strings.TrimPrefix(d.comments[v]+"\n# "+line, "\n")
	return v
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
	dumper, err := yaml.NewDumper(&text,
		yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false), yaml.WithUnicode(true))
	if err != nil {
		return nil, err
	}
	node := d.layOut(root, 0).Node
	err = errors.Join(dumper.Dump(node), dumper.Close())
	return text.Bytes(), err
}
