package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// maxSteps bounds the pairs of schema and value that one check may visit.
// References let a small schema ask for exponentially many, and the validator cannot be interrupted.
const maxSteps = 1_000_000

// affordable walks what the validator could visit, and reports whether the
// budget covers it. entered holds the schemas already applied to this very value.
func affordable(s *jsonschema.Schema, v *jsonx.Value, entered []*jsonschema.Schema, budget *int) bool {
	if s == nil || slices.Contains(entered, s) {
		return true
	}
	if *budget -= 1 + len(entered)/16; *budget < 0 {
		return false
	}
	inPlace := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if s.DynamicRef != nil {
		inPlace = append(inPlace, s.DynamicRef.Ref)
	}
	for _, dependent := range s.DependentSchemas {
		inPlace = append(inPlace, dependent)
	}
	for _, dependent := range s.Dependencies {
		inPlace = append(inPlace, asSchema(dependent))
	}
	entered = append(entered, s)
	each := func(v *jsonx.Value, entered []*jsonschema.Schema, schemas ...*jsonschema.Schema) {
		for _, sub := range schemas {
			if *budget >= 0 {
				affordable(sub, v, entered, budget)
			}
		}
	}
	each(v, entered, inPlace...)
	each(v, entered, s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else)
	for _, member := range v.Members {
		each(member.Value, nil, s.Properties[member.Key], asSchema(s.AdditionalProperties), s.UnevaluatedProperties, s.PropertyNames)
		for _, sub := range s.PatternProperties {
			each(member.Value, nil, sub)
		}
	}
	tuple, _ := s.Items.([]*jsonschema.Schema)
	tuple = slices.Concat(tuple, s.PrefixItems)
	for i, item := range v.Items {
		each(item, nil, s.Items2020, asSchema(s.Items), asSchema(s.AdditionalItems), s.Contains, s.UnevaluatedItems)
		if i < len(tuple) {
			each(item, nil, tuple[i])
		}
	}
	return *budget >= 0
}

func asSchema(keyword any) *jsonschema.Schema {
	s, _ := keyword.(*jsonschema.Schema)
	return s
}
