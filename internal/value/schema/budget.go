package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// maxSteps bounds the pairs of schema and value that one check may visit.
// References let a small schema ask for exponentially many, and the validator cannot be interrupted.
const maxSteps = 1_000_000

// affordable reports whether all that the validator could visit is within maxSteps.
func affordable(s *jsonschema.Schema, v *jsonx.Value) bool {
	b := budget{left: maxSteps}
	b.visit(s, v, nil)
	return b.left >= 0
}

type budget struct{ left int }

// visit pays for one schema on one value. entered holds the schemas already applied to this very value.
func (b *budget) visit(s *jsonschema.Schema, v *jsonx.Value, entered []*jsonschema.Schema) {
	if b.left < 0 || s == nil || slices.Contains(entered, s) {
		return
	}
	b.left -= 1 + len(entered)/16 // a long chain is dear to search, here and in the validator
	if b.left < 0 {
		return
	}
	entered = append(entered, s)
	for _, sub := range composed(s) {
		b.visit(sub, v, entered)
	}
	for _, sub := range []*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else} {
		b.visit(sub, v, entered)
	}
	for _, member := range v.Members {
		b.descend(member.Value, s.Properties[member.Key], asSchema(s.AdditionalProperties))
		b.descend(member.Value, s.UnevaluatedProperties, s.PropertyNames)
		for _, sub := range s.PatternProperties {
			b.descend(member.Value, sub)
		}
	}
	tuple, _ := s.Items.([]*jsonschema.Schema)
	tuple = slices.Concat(tuple, s.PrefixItems)
	for i, item := range v.Items {
		b.descend(item, s.Items2020, asSchema(s.Items), asSchema(s.AdditionalItems), s.Contains, s.UnevaluatedItems)
		if i < len(tuple) {
			b.descend(item, tuple[i])
		}
	}
}

// descend pays for schemas on a part of the value, where none has been entered yet.
func (b *budget) descend(inner *jsonx.Value, schemas ...*jsonschema.Schema) {
	for _, s := range schemas {
		b.visit(s, inner, nil)
	}
}

// composed returns the branches and dependents that apply to the same value as s.
func composed(s *jsonschema.Schema) []*jsonschema.Schema {
	schemas := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if s.DynamicRef != nil {
		schemas = append(schemas, s.DynamicRef.Ref)
	}
	for _, dependent := range s.DependentSchemas {
		schemas = append(schemas, dependent)
	}
	for _, dependent := range s.Dependencies {
		schemas = append(schemas, asSchema(dependent))
	}
	return schemas
}

func asSchema(keyword any) *jsonschema.Schema {
	s, _ := keyword.(*jsonschema.Schema)
	return s
}
