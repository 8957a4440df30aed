package suitewriter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Argument is a value in a call that holds no other: a text, a number, a switch, or an empty list.
type Argument struct {
	// Name is that of the parameter, or of the list that holds the value.
	Name   string
	Value  *jsonx.Value
	Schema *schema.Node
	// Optional is set where the schema lets the parameter be left out.
	Optional bool
}

// IsFreeText reports whether another model would word the argument differently, as it would not a name or a code.
func (a Argument) IsFreeText() bool {
	return a.Value.Is(jsonx.String) && isFreeText(a.Name, a.Schema, a.Value.Text)
}

// IsProse reports whether the argument is free text that a model composes, and does not take from the prompt.
func (a Argument) IsProse() bool {
	return a.IsFreeText() && (endsIn(a.Name, proseNames) || len(strings.Fields(a.Value.Text)) >= sentenceWords)
}

// Expectation returns the entry of `expect` that a valid call fits.
// Free text becomes $any, and only a judge holds it to the original.
func Expectation(called *tool.Definition, arguments *jsonx.Value) *jsonx.Value {
	return Expect(called, arguments, func(a Argument) *jsonx.Value {
		if a.IsFreeText() {
			return jsonx.Pair("$any", jsonx.NewBool(true)).Add("$was", a.Value)
		}
		return a.Value
	})
}

// Expect returns the entry of `expect` for a valid call, with what matcher makes of each of its arguments.
func Expect(called *tool.Definition, arguments *jsonx.Value, matcher func(Argument) *jsonx.Value) *jsonx.Value {
	if len(arguments.Members) == 0 {
		return jsonx.NewString(called.Name)
	}
	whole := Argument{Value: arguments, Schema: tool.SchemaOf(called).Node}
	return jsonx.Pair(called.Name, loosen(whole, matcher))
}

func loosen(a Argument, matcher func(Argument) *jsonx.Value) *jsonx.Value {
	v := a.Value
	switch {
	case slices.ContainsFunc(v.Members, func(m jsonx.Member) bool { return strings.HasPrefix(m.Key, "$") }):
		return jsonx.Pair("$exact", v)
	case v.Is(jsonx.Object):
		return loosenMembers(a, matcher)
	case len(v.Items) > 0:
		loose := jsonx.NewArray()
		for i, item := range v.Items {
			inner := Argument{Name: a.Name, Value: item, Schema: a.Schema.Item(i)}
			loose.Items = append(loose.Items, loosen(inner, matcher))
		}
		return loose
	}
	return matcher(a)
}

func loosenMembers(a Argument, matcher func(Argument) *jsonx.Value) *jsonx.Value {
	loose := jsonx.NewObject()
	required := a.Schema.Required()
	for _, member := range a.Value.Members {
		if !member.Value.Given() {
			loose.Add(member.Key, jsonx.Pair("$absent", jsonx.NewBool(true)))
			continue
		}
		inner := Argument{Name: member.Key, Value: member.Value, Optional: !slices.Contains(required, member.Key)}
		inner.Schema, _ = a.Schema.Property(member.Key)
		loose.Add(member.Key, loosen(inner, matcher))
	}
	return loose
}

// IDs gives cases ids that differ. Its zero value is not ready: make it.
type IDs map[string]int

// For returns a new id made from a text.
func (ids IDs) For(text string) string {
	base := words.Slug(text)
	if base == "" {
		base = "case"
	}
	id := base
	for ids[id] > 0 {
		ids[base]++
		id = base + "-" + strconv.Itoa(ids[base])
	}
	ids[id]++
	return id
}
