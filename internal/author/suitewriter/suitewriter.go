// Package suitewriter writes suites as YAML that a person would want to edit.
// It assumes that the values it is given make a valid suite, and decides only how they look.
package suitewriter

import (
	"bytes"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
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
	node, _ := d.node(root, 0)
	err = errors.Join(dumper.Dump(node), dumper.Close())
	return text.Bytes(), err
}

const (
	// A value goes on one line if it is at least flowDepth deep and at most flowWidth long.
	flowDepth, flowWidth = 3, 70
	unfit                = flowWidth + 1
)

// node also returns the value's length on one line.
func (d *Document) node(v *jsonx.Value, depth int) (*yaml.Node, int) {
	if first := d.written[v]; first != nil {
		first.Anchor = d.names[v]
		return &yaml.Node{Kind: yaml.AliasNode, Alias: first, Value: first.Anchor}, len(first.Anchor)
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}
	width := 2
	add := func(key *yaml.Node, inner *jsonx.Value) {
		child, length := d.node(inner, depth+1)
		if key != nil {
			node.Content = append(node.Content, key)
			width += len(key.Value) + 2
		} else {
			key = child
		}
		key.HeadComment = d.comments[inner]
		if key.HeadComment != "" || d.names[inner] != "" && child.Alias == nil {
			length = unfit
		}
		node.Content = append(node.Content, child)
		width += length + 2
	}
	switch v.Kind {
	case jsonx.Null:
		node.Value = "null"
	case jsonx.String:
		node = text(v.Text)
	case jsonx.Array:
		node.Kind = yaml.SequenceNode
		for _, item := range v.Items {
			add(nil, item)
		}
	case jsonx.Object:
		node.Kind = yaml.MappingNode
		for _, member := range v.Members {
			add(text(member.Key), member.Value)
		}
	}
	width += len(node.Value)
	if node.Style == yaml.LiteralStyle {
		width = unfit
	}
	if node.Kind != yaml.ScalarNode && depth >= flowDepth && width <= flowWidth && d.comments[v] == "" {
		node.Style = yaml.FlowStyle
	}
	if d.names[v] != "" {
		d.written[v] = node
	}
	return node, width
}

var (
	// plainText cannot be taken for a number, a date, a switch or YAML's own syntax.
	plainText = lazy.Regexp(`^[\pL$_/][\pL\pN\pP\pS ]*$`)
	keyword   = lazy.Regexp(`(?i)^(?:null|true|false|yes|no|on|off|y|n)$`)
	paragraph = lazy.Regexp(`^[\pL\pN\pP\pS][\pL\pN\pP\pS \n]*\n[\pL\pN\pP\pS \n]*[^ \n]\n?$`)
)

func text(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if paragraph().MatchString(s) && phrase.PrintableLines(s) == s {
		node.Style = yaml.LiteralStyle
	} else if !plainText().MatchString(s) || keyword().MatchString(s) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
