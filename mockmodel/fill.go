package mockmodel

import (
	"cmp"
	"regexp"
	"slices"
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

// named reports whether the slot's name holds one of these words.
func (s slot) named(candidates ...string) bool {
	return slices.ContainsFunc(words.Split(s.name), func(word string) bool { return slices.Contains(candidates, word) })
}

func fill(node *schema.Node, from clue) *jsonx.Value {
	return (&filler{clue: from, budget: maxValues}).object(node, 0)
}

// The bounds on one call's arguments.
const (
	maxDepth  = 8
	maxValues = 500
)

func (f *filler) object(node *schema.Node, depth int) *jsonx.Value {
	required := node.Required()
	values := map[string]*jsonx.Value{}
	names := slices.Clone(node.Names())
	for _, name := range required {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	// Values with a shape of their own go first, so that free text does not swallow them.
	for _, loose := range []bool{false, true} {
		for _, name := range names {
			if values[name] == nil {
				property, _ := node.Property(name)
				s := slot{Node: property, name: name, required: slices.Contains(required, name)}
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
	f.budget--
	if f.budget < 0 || depth > maxDepth || loose && !s.required {
		return nil
	}
	if loose && s.Allows("null") {
		return &jsonx.Value{}
	}
	v := f.find(s, loose, depth)
	if v != nil && s.Forbids(v) == nil {
		return v
	}
	if !loose {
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
		return f.boolean(s)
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

// boolean is true where the text mentions the slot's name, unless a denial comes just before it.
func (f *filler) boolean(s slot) *jsonx.Value {
	name := words.Split(s.name)
	if len(name) == 0 || !f.mentions(strings.Join(name, " ")) {
		return nil
	}
	denial := regexp.MustCompile(`(?i)\b(no|not|without|don't) (\w+ )?` + regexp.QuoteMeta(name[0]))
	return jsonx.NewBool(!denial.MatchString(f.text))
}

func (f *filler) list(s slot, loose bool, depth int) *jsonx.Value {
	if places := len(s.Keyword("prefixItems").List()) + len(s.Keyword("items").List()); places > 0 {
		return f.tuple(s, places, loose, depth)
	}
	item := slot{Node: s.Item(-1), name: strings.TrimSuffix(s.name, "s"), required: true}
	list := jsonx.NewArray()
	for len(list.Items) < maxClauses {
		v := f.value(item, false, depth+1)
		repeats := func(earlier *jsonx.Value) bool { return jsonx.Equal(earlier, v) }
		if v == nil || slices.ContainsFunc(list.Items, repeats) {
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

// tuple fills each place of a list by its own schema.
func (f *filler) tuple(s slot, places int, loose bool, depth int) *jsonx.Value {
	list := jsonx.NewArray()
	for i := range places {
		v := f.value(slot{Node: s.Item(i), name: s.name, required: true}, loose, depth+1)
		if v == nil {
			return nil
		}
		list.Items = append(list.Items, v)
	}
	return list
}

func (f *filler) mentions(phrase string) bool {
	said := words.Terms(f.text)
	wanted := words.Terms(phrase)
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
