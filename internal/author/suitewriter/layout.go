package suitewriter

import (
	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const (
	// A value goes on one line if it is at least flowDepth deep and at most flowWidth long.
	flowDepth = 3
	flowWidth = 70
	// unfit is the width of what cannot share a line.
	unfit = flowWidth + 1
	// punctuation is the width of a pair of brackets or quotes, or of a comma or colon with its space.
	punctuation = 2
)

// layout is a value as YAML, with its width on one line.
type layout struct {
	*yaml.Node
	width int
}

func (d *Document) layOut(v *jsonx.Value, depth int) layout {
	if first := d.written[v]; first != nil {
		first.Anchor = d.names[v]
		return layout{&yaml.Node{Kind: yaml.AliasNode, Alias: first, Value: first.Anchor}, len(first.Anchor)}
	}
	var laid layout
	if v.Is(jsonx.Array) || v.Is(jsonx.Object) {
		laid = d.collection(v, depth)
	} else {
		laid = scalar(v)
	}
	if d.names[v] != "" {
		d.written[v] = laid.Node
	}
	return laid
}

func (d *Document) collection(v *jsonx.Value, depth int) layout {
	laid := layout{&yaml.Node{Kind: yaml.MappingNode}, punctuation}
	if v.Is(jsonx.Array) {
		laid.Kind = yaml.SequenceNode
	}
	for _, value := range v.Items {
		item := d.entry(value, depth+1)
		item.HeadComment = d.comments[value]
		laid.Content = append(laid.Content, item.Node)
		laid.width += item.width + punctuation
	}
	for _, member := range v.Members {
		key := text(member.Key)
		key.HeadComment = d.comments[member.Value]
		value := d.entry(member.Value, depth+1)
		laid.Content = append(laid.Content, key, value.Node)
		laid.width += len(key.Value) + punctuation + value.width + punctuation
	}
	if depth >= flowDepth && laid.width <= flowWidth && d.comments[v] == "" {
		laid.Style = yaml.FlowStyle
	}
	return laid
}

// entry lays out a value inside another. One with a comment or an anchor needs a line of its own.
func (d *Document) entry(v *jsonx.Value, depth int) layout {
	laid := d.layOut(v, depth)
	anchored := d.names[v] != "" && laid.Alias == nil
	if anchored || d.comments[v] != "" {
		laid.width = unfit
	}
	return laid
}

func scalar(v *jsonx.Value) layout {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}
	switch v.Kind {
	case jsonx.Null:
		node.Value = "null"
	case jsonx.String:
		node = text(v.Text)
	}
	if node.Style == yaml.LiteralStyle {
		return layout{node, unfit}
	}
	return layout{node, len(node.Value) + punctuation}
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
