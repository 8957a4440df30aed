package apirules

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/schema"
	"github.com/tooltrial/tooltrial/internal/tool"
)

var (
	// structural keywords shape a value, and constraints only narrow it.
	strictStructural  = []string{"allOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
	strictConstraints = []string{"dependentRequired", "uniqueItems", "contains", "minContains", "maxContains", "propertyNames",
		"minProperties", "maxProperties", "unevaluatedProperties", "unevaluatedItems"}
	strictDisputed = []string{"default", "minLength", "maxLength", "patternProperties", "prefixItems", "contentEncoding", "contentMediaType", "dependencies", "$anchor"}
	strictFormats  = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
	topLevelRef    = lexical.Pattern(`^#(?:/(?:\$defs|definitions)/[^/]+)?$`)
	lookaround     = lexical.Pattern(`\(\?<?[=!]`)
)

func isObject(sub *jsonx.Value) bool {
	return schema.HasType(sub, "object") || sub.Get("properties") != nil
}

func notRequired(sub *jsonx.Value) []string {
	required := map[string]bool{}
	for _, name := range sub.Get("required").List() {
		required[name.Str()] = true
	}
	return slices.DeleteFunc(sub.Get("properties").Keys(), func(name string) bool { return required[name] })
}

func untyped(sub *jsonx.Value) bool {
	return sub.First("type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const") == nil
}

func (c *checker) strict() {
	if c.Parameters == nil {
		return
	}
	const rewrite = "; `tooltrial tools FILE --strict` does this"
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if isObject(sub) && !sub.Get("additionalProperties").False() {
			c.add("strict-additional-properties", path, "set additionalProperties to false"+rewrite, "strict mode needs additionalProperties: false on every object")
		}
		if missing := notRequired(sub); len(missing) > 0 {
			c.add("strict-required", path, "require them, with null among the types of the optional ones"+rewrite,
				"strict mode needs every property in required; missing: %s", strings.Join(missing, ", "))
		}
		if items := sub.Get("items"); items != nil && untyped(items) {
			c.add("strict-type", path+"/items", "give the items a type", "strict mode needs a type for an array's items")
		}
		for _, property := range sub.Get("properties").Fields() {
			if untyped(property.Value) {
				c.add("strict-type", jsonx.Child(path+"/properties", property.Key), "give it a type", "strict mode needs a type for %s", property.Key)
			}
		}
		if sub.Get("$ref") != nil && len(sub.Without("$ref", "$defs", "definitions").Members) > 0 {
			c.add("strict-ref", path, "move the other keywords into the definition"+rewrite, "strict mode allows nothing beside $ref")
		}
		if ref := sub.Get("$ref").Str(); ref != "" && !topLevelRef().MatchString(ref) {
			c.add("strict-ref", path+"/$ref", "move its target into $defs", "strict mode allows a $ref only to the root or to one of its definitions")
		}
		for i, branch := range sub.Get("anyOf").List() {
			if untyped(branch) {
				c.add("strict-type", path+"/anyOf/"+strconv.Itoa(i), "give it a type", "strict mode needs a type for each alternative")
			}
		}
		c.strictKeywords(sub, path)
	})
	c.strictLimits()
}

func (c *checker) strictKeywords(sub *jsonx.Value, path string) {
	for _, member := range sub.Members {
		switch key, at := member.Key, path+"/"+member.Key; {
		case slices.Contains(strictStructural, key) || slices.Contains(strictConstraints, key):
			c.add("strict-keyword", at, "remove it, and state the rule in the description", "strict mode does not support %s", key)
		case slices.Contains(strictDisputed, key):
			c.add("strict-disputed", at, "state it in the description instead", "some models refuse %s in strict mode", key).Doubtful = true
		case key == "format" && !slices.Contains(strictFormats, member.Value.Str()):
			c.add("strict-format", at, "remove it, or use one of "+strings.Join(strictFormats, ", "), "strict mode does not support the format %s", member.Value)
		case key == "pattern" && lookaround().MatchString(member.Value.Str()):
			c.add("strict-pattern", at, "rewrite the pattern without it", "strict mode does not support lookaround in a pattern")
		}
	}
}

// size is what providers' limits count in a schema.
type size struct{ properties, levels, enumValues, characters int }

func (c *checker) measure() size {
	var s size
	c.walk(func(sub *jsonx.Value, _ string, depth int) {
		if isObject(sub) {
			s.levels = max(s.levels, depth+1)
		}
		s.properties += len(sub.Get("properties").Fields())
		s.enumValues += len(sub.Get("enum").List())
		s.characters += characters(sub.Get("enum").List()) + utf8.RuneCountInString(sub.Get("const").Str()+
			strings.Join(slices.Concat(sub.Get("properties").Keys(), sub.First("$defs", "definitions").Keys()), ""))
	})
	return s
}

func characters(values []*jsonx.Value) (total int) {
	for _, v := range values {
		total += utf8.RuneCountInString(v.Str())
	}
	return total
}

func (c *checker) strictLimits() {
	limit := func(path string, have, most int, what string) {
		if have > most {
			c.add("strict-limit", path, "make the schema smaller, or turn strict off", "%d %s, and strict mode allows %d", have, what, most)
		}
	}
	s := c.measure()
	limit("/parameters", s.properties, 5000, "properties")
	limit("/parameters", s.levels, 10, "levels of nesting")
	limit("/parameters", s.enumValues, 1000, "enum values")
	limit("/parameters", s.characters, 120000, "characters in names and values")
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if values := sub.Get("enum").List(); len(values) > 250 {
			limit(path+"/enum", characters(values), 15000, "characters in an enum of more than 250 values")
		}
	})
}

// MakeStrict rewrites a definition to fit strict mode. It returns what it had
// to drop, and what it could not mend; with any of the latter, d itself comes back.
func MakeStrict(d *tool.Definition) (result *tool.Definition, dropped, left []Breach) {
	if !tool.IsFunction(d) {
		return d, nil, nil
	}
	c := newChecker(d)
	if c.root = c.root.Clone(); len(c.root.Members) == 0 {
		c.root = jsonx.Pair("type", jsonx.NewString("object"))
	}
	var open []Breach
	c.walk(func(sub *jsonx.Value, path string, depth int) {
		if others := sub.Get("additionalProperties"); others.Given() && !others.False() && (len(sub.Get("properties").Fields()) == 0 || len(others.Members) > 0) ||
			depth > 0 && schema.HasType(sub, "object") && len(sub.Get("properties").Fields()) == 0 && others == nil && sub.First("anyOf", "oneOf", "$ref") == nil {
			open = append(open, Breach{Rule: "strict-additional-properties", Path: path, Message: "an object with free keys cannot be written in strict mode"})
		}
		c.tighten(sub, path)
	})
	result = &tool.Definition{Name: d.Name, Description: d.Description, Parameters: c.root.Append(nil), Strict: true}
	if left = slices.Concat(open, slices.DeleteFunc(OpenAI(result), func(b Breach) bool { return b.Doubtful })); len(left) > 0 {
		return d, nil, left
	}
	return result, c.breaches, nil
}

// tighten rewrites one level of a schema in place.
func (c *checker) tighten(sub *jsonx.Value, path string) {
	for _, member := range slices.Clone(sub.Members) {
		switch key := member.Key; {
		case key == "oneOf" && sub.Get("anyOf") == nil:
			sub.Members[slices.Index(sub.Keys(), key)].Key = "anyOf"
		case slices.Contains(strictConstraints, key), key == "format" && !slices.Contains(strictFormats, member.Value.Str()),
			key == "pattern" && lookaround().MatchString(member.Value.Str()):
			c.add("strict-keyword", path+"/"+key, "", "%s: %s", key, member.Value)
			*sub = *sub.Without(key)
		}
	}
	if ref := sub.Get("$ref"); ref != nil && len(sub.Members) > 1 && sub.Get("anyOf") == nil {
		*sub = *sub.Without("$ref").Add("anyOf", jsonx.NewArray(jsonx.Pair("$ref", ref)))
	}
	if !isObject(sub) {
		return
	}
	properties, required := sub.Get("properties"), jsonx.NewArray()
	for _, name := range notRequired(sub) {
		properties.Set(name, nullable(properties.Get(name)))
	}
	for _, name := range properties.Keys() {
		required.Items = append(required.Items, jsonx.NewString(name))
	}
	if properties == nil {
		sub.Add("properties", jsonx.NewObject())
	}
	sub.Set("required", required).Set("additionalProperties", jsonx.NewBool(false))
}

// nullable lets an optional property be null, which is how strict mode leaves one out.
func nullable(property *jsonx.Value) *jsonx.Value {
	null, declared := jsonx.NewString("null"), property.Get("type")
	switch {
	case untyped(property) || schema.New(property).Node.Allows("null"):
		return property
	case declared == nil || property.First("const", "anyOf", "oneOf", "$ref") != nil:
		return jsonx.Pair("anyOf", jsonx.NewArray(property.Without("description"), jsonx.Pair("type", null))).Add("description", property.Get("description"))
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
