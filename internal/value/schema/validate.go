package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Violation is one way in which a value breaks a schema.
type Violation struct {
	// Path is a JSON Pointer into the value.
	Path      string
	Want, Got string
	// Invented marks a key that the schema does not provide for.
	Invented bool
}

// Message words the violation.
func (v Violation) Message() string { return "want " + v.Want + ", got " + v.Got }

// Show writes a value for a message.
func Show(v *jsonx.Value) string {
	if v == nil {
		return "nothing"
	}
	return phrase.Clip(v.String(), 200)
}

// Validate returns how a value breaks the schema, invented keys included, in
// order of path. An error means that this could not be decided.
func (s *Schema) Validate(v *jsonx.Value) ([]Violation, error) {
	found, err := s.validate(part{s.root, ""}, v)
	if err != nil {
		return nil, err
	}
	return sorted(invented(s.Node, v, "", found)), nil
}

// ValidateRelaxed is Validate with some checks let go.
func (s *Schema) ValidateRelaxed(v *jsonx.Value, relax Relax) ([]Violation, error) {
	return s.Relaxed(relax).Validate(v)
}

func (s *Schema) validate(p part, v *jsonx.Value) (found []Violation, err error) {
	compiled, err := s.compile(p.pointer)
	if err != nil {
		return nil, fmt.Errorf("the schema is invalid: %w", err)
	}
	if !affordable(compiled, v) {
		return nil, fmt.Errorf("checking the value against its schema would pass the limit of %d steps", maxSteps)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if failure, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(native(v))); ok {
		return violations(failure, v), nil
	}
	return nil, nil
}

func invented(n *Node, v *jsonx.Value, path string, found []Violation) []Violation {
	n = n.For(v)
	if n == nil {
		return found
	}
	for i, item := range v.Items {
		if item.Kind >= jsonx.Array {
			found = invented(n.Item(i), item, path+"/"+strconv.Itoa(i), found)
		}
	}
	for _, member := range v.Members {
		if inner, provided := n.Property(member.Key); !provided {
			found = append(found, inventedKey(jsonx.Child(path, member.Key), member.Value))
		} else if member.Value.Kind >= jsonx.Array {
			found = invented(inner, member.Value, jsonx.Child(path, member.Key), found)
		}
	}
	return found
}

func inventedKey(path string, v *jsonx.Value) Violation {
	return Violation{Path: path, Want: "no such argument", Got: Show(v), Invented: true}
}

// sorted also removes repeats. The validator's own order varies from run to run.
func sorted(found []Violation) []Violation {
	slices.SortFunc(found, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Want, b.Want))
	})
	return slices.Compact(found)
}
