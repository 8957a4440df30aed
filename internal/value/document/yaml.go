package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// maxExpanded bounds a document's size with every alias written out.
const maxExpanded = 4 * MaxBytes

// nodeWeight is what a value counts for in that size, besides its text.
const nodeWeight = 32

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
var bareFraction = regexp.MustCompile(`^-?\.\d+$`)

var yamlAdvice = map[string]string{
	"mapping values are not allowed in this context": "; put a text that holds a colon in quotes, " +
		"or check the indentation",
	"found character that cannot start any token": "; indent with spaces, not tabs, " +
		"and put a text that starts with @, % or ` in quotes",
}

// numberSign is a comment that was more likely meant as text, as in "order #7".
var numberSign = regexp.MustCompile(`^#\d`)

// LoadYAML parses text into YAML's own tree, giving a mistake its place.
func LoadYAML(file string, text []byte) (*yaml.Node, error) {
	var root yaml.Node
	err := yaml.Load(text, &root)
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		message := load.Message + yamlAdvice[load.Message]
		if load.ContextMsg != "" && load.ContextMark.Line != load.Mark.Line {
			message += fmt.Sprintf(" (%s from line %d)", load.ContextMsg, load.ContextMark.Line)
		}
		at := jsonx.Position{Line: int32(load.Mark.Line), Column: int32(load.Mark.Column)}
		return nil, Problem{file, at, message}
	}
	if err != nil {
		return nil, Problem{File: file, Message: err.Error()}
	}
	return &root, nil
}

func parseYAML(file string, text []byte) (*jsonx.Value, error) {
	root, err := LoadYAML(file, text)
	if err != nil {
		return nil, err
	}
	return FromYAML(file, root)
}

// FromYAML converts a YAML tree by its source text, so that only what JSON
// would call a number is one: 01234, 2031-03-01 and NO stay text.
func FromYAML(file string, root *yaml.Node) (*jsonx.Value, error) {
	var problems Problems
	c := converter{report: problems.In(file), anchors: map[*yaml.Node]converted{}}
	result := c.convert(root, 0)
	return result.value, problems.Err()
}

// converted is a value with its size and height, once its aliases are written out.
type converted struct {
	value        *jsonx.Value
	size, height int
}

type converter struct {
	report  Reporter
	anchors map[*yaml.Node]converted
	stopped bool
}

func positionOf(node *yaml.Node) jsonx.Position {
	return jsonx.Position{Line: int32(node.Line), Column: int32(node.Column)}
}

func (c *converter) stop(node *yaml.Node, reason string) converted {
	if !c.stopped {
		c.report(positionOf(node), "%s", reason)
	}
	c.stopped = true
	return converted{value: &jsonx.Value{}}
}

func (c *converter) convert(node *yaml.Node, depth int) converted {
	if node.Kind == yaml.ScalarNode && node.Style == 0 && numberSign.MatchString(node.LineComment) {
		c.report(positionOf(node), "YAML drops %q as a comment; put the whole text in quotes", node.LineComment)
	}
	if c.stopped || depth > jsonx.MaxDepth {
		return c.stop(node, jsonx.ErrTooDeep.Error())
	}
	result := converted{value: &jsonx.Value{Position: positionOf(node)}, size: nodeWeight + len(node.Value)}
	child := func(node *yaml.Node) *jsonx.Value {
		inner := c.convert(node, depth+1)
		result.size += inner.size
		result.height = max(result.height, inner.height+1)
		return inner.value
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return c.convert(node.Content[0], depth)
	case yaml.AliasNode:
		target, finished := c.anchors[node.Alias]
		if !finished {
			return c.stop(node, "the alias *"+node.Value+" is inside what it names")
		}
		result = target
	case yaml.ScalarNode:
		result.value.Kind, result.value.Text = c.scalar(node)
	case yaml.SequenceNode:
		result.value.Kind = jsonx.Array
		result.value.Items = make([]*jsonx.Value, len(node.Content))
		for i, item := range node.Content {
			result.value.Items[i] = child(item)
		}
	case yaml.MappingNode:
		c.mapping(node, result.value, child)
	}
	switch {
	case result.size > maxExpanded:
		const format = "with its aliases written out this is larger than the limit of %d MiB"
		return c.stop(node, fmt.Sprintf(format, maxExpanded>>20))
	case depth+result.height > jsonx.MaxDepth:
		return c.stop(node, jsonx.ErrTooDeep.Error())
	case node.Anchor != "":
		c.anchors[node] = result
	}
	return result
}

// scalar returns what a scalar is, and its text as JSON spells it.
func (c *converter) scalar(node *yaml.Node) (jsonx.Kind, string) {
	quoted := node.Style&^yaml.TaggedStyle != 0
	taggedAsText := node.Style == yaml.TaggedStyle && node.ShortTag() == "!!str"
	if quoted || taggedAsText {
		return jsonx.String, node.Value
	}
	switch node.Value {
	case "", "~", "null", "Null", "NULL":
		return jsonx.Null, ""
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return jsonx.Bool, strings.ToLower(node.Value)
	}
	literal := node.Value
	if bareFraction.MatchString(literal) {
		literal = strings.Replace(literal, ".", "0.", 1)
	}
	if !jsonNumber.MatchString(literal) {
		return jsonx.String, node.Value
	}
	if err := jsonx.CheckNumber(literal); err != nil {
		c.report(positionOf(node), "%v; put it in quotes if it is text", err)
		return jsonx.String, node.Value
	}
	return jsonx.Number, literal
}

func (c *converter) mapping(node *yaml.Node, v *jsonx.Value, child func(*yaml.Node) *jsonx.Value) {
	v.Kind = jsonx.Object
	v.Members = make([]jsonx.Member, 0, len(node.Content)/2)
	seen := map[string]bool{}
	var merged []*jsonx.Value
	for i := 0; i+1 < len(node.Content); i += 2 {
		keyNode := node.Content[i]
		key := child(keyNode)
		value := child(node.Content[i+1])
		name := keyNode.Value
		if keyNode.Kind == yaml.AliasNode {
			name = key.Text
		}
		switch {
		case key.Is(jsonx.Array) || key.Is(jsonx.Object):
			c.report(key.Position, "a key must be text, not %s", key.Kind)
		case keyNode.ShortTag() == "!!merge":
			merged = append(merged, value)
			merged = append(merged, value.Items...)
		case seen[name]:
			c.report(key.Position, "the key %q is given twice", name)
		default:
			seen[name] = true
			v.Members = append(v.Members, jsonx.Member{Key: name, Value: value, Position: positionOf(keyNode)})
		}
	}
	c.merge(v, merged, seen)
}

// merge adds the members that << names. A mapping's own keys win, and then the earlier source's.
func (c *converter) merge(v *jsonx.Value, sources []*jsonx.Value, seen map[string]bool) {
	for _, source := range sources {
		if !source.Is(jsonx.Object) && !source.Is(jsonx.Array) {
			c.report(source.Position, "<< merges mappings, not %s", source.Kind)
		}
		for _, member := range source.Members {
			if !seen[member.Key] {
				seen[member.Key] = true
				v.Members = append(v.Members, member)
			}
		}
	}
}
