package mockmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// clue is what arguments are taken from.
type clue struct {
	// text is the request, and context where a required value is sought if the request lacks it.
	text, context string
	// known holds the terms that name the tool, which are no one's argument.
	known map[string]float64
}

// filler hands out the parts of a text, each once.
type filler struct {
	clue
	// budget bounds the values made for a schema that refers to itself.
	budget int
}

// slot is one value to fill.
type slot struct {
	*schema.Node
	name     string
	required bool
}

func (s slot) about() string { return strings.ToLower(s.name + " " + s.Keyword("description").Str()) }

func (s slot) named(parts ...string) bool {
	return slices.ContainsFunc(words.Split(s.name), func(word string) bool { return slices.Contains(parts, word) })
}

func fill(node *schema.Node, from clue) *jsonx.Value {
	return (&filler{from, 500}).object(node, 0)
}

const maxDepth = 8

func (f *filler) object(node *schema.Node, depth int) *jsonx.Value {
	required, values := node.Required(), map[string]*jsonx.Value{}
	names := slices.Clone(node.Names())
	for _, name := range required {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	// Values with a shape of their own go first, so that free text does not swallow them.
	for _, loose := range []bool{false, true} {
		for _, name := range names {
			property, _ := node.Property(name)
			if s := (slot{property, name, slices.Contains(required, name)}); values[name] == nil {
				values[name] = f.value(s, loose, depth)
			}
		}
	}
	result := jsonx.NewObject()
	for _, name := range names {
		result.Add(name, values[name])
	}
	return result
}

// value returns what the text says for a slot. With loose it guesses, and makes up a required value.
func (f *filler) value(s slot, loose bool, depth int) *jsonx.Value {
	if f.budget--; f.budget < 0 || depth > maxDepth || loose && !s.required {
		return nil
	}
	if loose && s.Allows("null") {
		return &jsonx.Value{}
	}
	v := f.find(s, loose, depth)
	if v != nil && s.Forbids(v) == nil {
		return v
	} else if !loose {
		return nil
	}
	return cmp.Or(s.Keyword("default"), placeholder(s), v)
}

func (f *filler) find(s slot, loose bool, depth int) *jsonx.Value {
	if choices := s.Choices(); len(choices) > 0 {
		return f.choice(choices)
	}
	switch s.Type() {
	case "integer", "number":
		return f.number(s)
	case "boolean":
		if words := words.Split(s.name); len(words) > 0 && f.mentions(strings.Join(words, " ")) {
			return jsonx.NewBool(!regexp.MustCompile(`(?i)\b(no|not|without|don't) (\w+ )?` + regexp.QuoteMeta(words[0])).MatchString(f.text))
		}
		return nil
	case "array":
		return f.list(s, loose, depth)
	case "object":
		if loose {
			return f.object(s.Node, depth+1)
		}
		return nil
	}
	if text := f.string(s, loose); text != "" {
		return jsonx.NewString(text)
	}
	return nil
}

func (f *filler) list(s slot, loose bool, depth int) *jsonx.Value {
	item, list := slot{s.Item(-1), strings.TrimSuffix(s.name, "s"), true}, jsonx.NewArray()
	for len(list.Items) < maxClauses {
		v := f.value(item, false, depth+1)
		if v == nil || slices.ContainsFunc(list.Items, func(earlier *jsonx.Value) bool { return jsonx.Equal(earlier, v) }) {
			break
		}
		list.Items = append(list.Items, v)
	}
	for loose && len(list.Items) < max(1, bound(s, "minItems")) {
		v := f.value(item, true, depth+1)
		if v == nil {
			return list
		}
		list.Items = append(list.Items, v)
	}
	if len(list.Items) == 0 {
		return nil
	}
	return list
}

func bound(s slot, keyword string) int {
	if v := s.Keyword(keyword); v != nil {
		n, _ := strconv.Atoi(v.Text)
		return min(n, 1000)
	}
	return 0
}

func (f *filler) mentions(phrase string) bool {
	said, wanted := words.Terms(f.text), words.Terms(phrase)
	if len(wanted) == 0 {
		return len(phrase) > 1 && slices.Contains(words.Split(f.text), strings.ToLower(phrase))
	}
	return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(said, term) })
}

// choice returns the longest of an enum's values that the text mentions.
func (f *filler) choice(choices []*jsonx.Value) (best *jsonx.Value) {
	for _, choice := range choices[:min(len(choices), 200)] {
		if choice.Given() && f.mentions(choice.Text) && (best == nil || len(choice.Text) > len(best.Text)) {
			best = choice
		}
	}
	return best
}

var placeholders = map[string]string{"date": "2030-01-01", "date-time": "2030-01-01T09:00:00Z", "time": "09:00:00Z", "email": "someone@example.com",
	"uri": "https://example.com", "uuid": "00000000-0000-4000-8000-000000000000", "ipv4": "192.0.2.1", "hostname": "example.com", "duration": "PT1H"}

// placeholder makes up a plain value that the schema is likely to accept, or returns nil for a list or an object.
func placeholder(s slot) *jsonx.Value {
	if choices := s.Choices(); len(choices) > 0 {
		return choices[0]
	}
	switch s.Type() {
	case "integer", "number":
		return cmp.Or(s.Keyword("minimum"), s.Keyword("maximum"), jsonx.NewNumber(strconv.Itoa(bound(s, "exclusiveMinimum")+1)))
	case "boolean":
		return jsonx.NewBool(false)
	case "array", "object":
		return nil
	}
	return jsonx.NewString(cmp.Or(placeholders[s.Keyword("format").Str()], "unknown"+strings.Repeat("x", max(0, bound(s, "minLength")-7))))
}
