package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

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
		names := slices.Concat(sub.Get("properties").Keys(), sub.First("$defs", "definitions").Keys())
		s.characters += utf8.RuneCountInString(strings.Join(names, ""))
		s.characters += utf8.RuneCountInString(sub.Get("const").Str())
		s.characters += characters(sub.Get("enum").List())
	})
	return s
}

func characters(values []*jsonx.Value) (total int) {
	for _, v := range values {
		total += utf8.RuneCountInString(v.Str())
	}
	return total
}

// strictLimits holds a schema to the figures in OpenAI's guide to structured outputs.
func (c *checker) strictLimits() {
	limit := func(path string, have, most int, what string) {
		if have > most {
			c.add("strict-limit", path, "make the schema smaller, or turn strict off",
				"%d %s, and strict mode allows %d", have, what, most)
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
