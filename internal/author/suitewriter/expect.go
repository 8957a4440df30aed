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

// Expectation returns the entry of `expect` that a valid call fits.
// Free text becomes $any, with the original in a comment.
func (d *Document) Expectation(called *tool.Definition, arguments *jsonx.Value) *jsonx.Value {
	if len(arguments.Members) == 0 {
		return jsonx.NewString(called.Name)
	}
	return jsonx.Pair(called.Name, d.loosen("", arguments, tool.SchemaOf(called).Node))
}

func (d *Document) loosen(name string, v *jsonx.Value, node *schema.Node) *jsonx.Value {
	switch {
	case slices.ContainsFunc(v.Members, func(m jsonx.Member) bool { return strings.HasPrefix(m.Key, "$") }):
		return jsonx.Pair("$exact", v)
	case v.Is(jsonx.Object):
		loose := jsonx.NewObject()
		for _, member := range v.Members {
			inner, _ := node.Property(member.Key)
			if member.Value.Given() {
				loose.Add(member.Key, d.loosen(member.Key, member.Value, inner))
			} else {
				loose.Add(member.Key, jsonx.Pair("$absent", jsonx.NewBool(true)))
			}
		}
		return loose
	case v.Is(jsonx.Array):
		loose := jsonx.NewArray()
		for i, item := range v.Items {
			loose.Items = append(loose.Items, d.loosen(name, item, node.Item(i)))
		}
		return loose
	case v.Is(jsonx.String) && isFreeText(name, node, v.Text):
		return d.Comment(jsonx.Pair("$any", jsonx.NewBool(true)), "was: "+v.Text)
	}
	return v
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
