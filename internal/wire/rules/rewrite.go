package rules

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Strictness is one provider's strict mode.
type Strictness struct {
	tighten func(c *checker, sub *jsonx.Value, path string)
	check   func(*tool.Definition) []Breach
}

// The strict modes.
var (
	ForOpenAI    = &Strictness{(*checker).tighten, OpenAI}
	ForAnthropic = &Strictness{(*checker).tightenForAnthropic, Anthropic}
)

// FormatForAnthropic returns a schema for structured output as Anthropic's SDK would send it.
func FormatForAnthropic(format *tool.Definition) *tool.Definition {
	c := newChecker(format)
	c.root = c.root.Clone()
	c.walk(func(sub *jsonx.Value, path string, _ int) { c.tightenForAnthropic(sub, path) })
	return tool.Strictly(format, c.root.Append(nil))
}

// Apply rewrites a definition to fit the mode. It returns what it had
// to drop, and what it could not mend; with any of the latter, d itself comes back.
func (s *Strictness) Apply(d *tool.Definition) (result *tool.Definition, dropped, left []Breach) {
	if !tool.IsFunction(d) {
		return d, nil, nil
	}
	c := newChecker(d)
	c.root = c.root.Clone()
	if len(c.root.Members) == 0 {
		c.root = jsonx.Pair("type", jsonx.NewString("object"))
	}
	c.walk(func(sub *jsonx.Value, path string, depth int) {
		if hasFreeKeys(sub, depth) {
			const message = "an object with free keys cannot be written in strict mode"
			left = append(left, Breach{Rule: "strict-additional-properties", Path: path, Message: message})
		}
		s.tighten(c, sub, path)
	})
	result = tool.Strictly(d, c.root.Append(nil))
	left = append(left, slices.DeleteFunc(s.check(result), func(b Breach) bool { return b.Doubtful })...)
	if len(left) > 0 {
		return d, nil, left
	}
	return result, c.breaches, nil
}

// hasFreeKeys reports whether closing an object would take away what it is for.
func hasFreeKeys(sub *jsonx.Value, depth int) bool {
	others := sub.Get("additionalProperties")
	listsNone := len(sub.Get("properties").Fields()) == 0
	if others != nil {
		return others.Given() && !others.False() && (listsNone || len(others.Members) > 0)
	}
	return depth > 0 && listsNone && schema.HasType(sub, "object") && sub.First("anyOf", "oneOf", "$ref") == nil
}

// mustDrop reports whether a keyword only narrows a value, in a way that strict mode refuses.
func mustDrop(member jsonx.Member) bool {
	text := member.Value.Str()
	switch member.Key {
	case "format":
		return !slices.Contains(strictFormats, text)
	case "pattern":
		return looksAround(text) || usesUnicodeProperty(text)
	}
	return slices.Contains(strictConstraints, member.Key)
}

// tighten rewrites one level of a schema in place.
func (c *checker) tighten(sub *jsonx.Value, path string) {
	for _, member := range slices.Clone(sub.Members) {
		switch key := member.Key; {
		case key == "oneOf" && sub.Get("anyOf") == nil:
			sub.Members[slices.Index(sub.Keys(), key)].Key = "anyOf"
		case mustDrop(member):
			c.add("strict-keyword", path+"/"+key, "", "%s: %s", key, member.Value)
			*sub = *sub.Without(key)
		}
	}
	if ref := sub.Get("$ref"); ref != nil && len(sub.Members) > 1 && sub.Get("anyOf") == nil {
		*sub = *sub.Without("$ref").Add("anyOf", jsonx.NewArray(jsonx.Pair("$ref", ref)))
	}
	if isObject(sub) {
		closeObject(sub)
	}
}

func closeObject(sub *jsonx.Value) {
	if sub.Get("properties") == nil {
		sub.Add("properties", jsonx.NewObject())
	}
	properties := sub.Get("properties")
	for _, name := range notRequired(sub) {
		properties.Set(name, nullable(properties.Get(name)))
	}
	required := jsonx.NewArray()
	for _, name := range properties.Keys() {
		required.Items = append(required.Items, jsonx.NewString(name))
	}
	sub.Set("required", required)
	sub.Set("additionalProperties", jsonx.NewBool(false))
}

// nullable lets an optional property be null, which is how strict mode leaves one out.
func nullable(property *jsonx.Value) *jsonx.Value {
	null := jsonx.NewString("null")
	declared := property.Get("type")
	switch {
	case untyped(property) || schema.New(property).Node.Allows("null"):
		return property
	case declared == nil || property.First("const", "anyOf", "oneOf", "$ref") != nil:
		either := jsonx.NewArray(property.Without("description"), jsonx.Pair("type", null))
		return jsonx.Pair("anyOf", either).Add("description", property.Get("description"))
	case declared.Is(jsonx.Array):
		declared.Items = append(declared.Items, null)
	default:
		property.Set("type", jsonx.NewArray(declared, null))
	}
	if choices := property.Get("enum"); choices != nil {
		choices.Items = append(choices.Items, &jsonx.Value{})
	}
	return property
}
