package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func violations(failure *jsonschema.ValidationError, root *jsonx.Value) []Violation {
	path := ""
	for _, key := range failure.InstanceLocation {
		path = jsonx.Child(path, key)
	}
	here := root.At(path)
	var found []Violation
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		found = missingKeys(path, k.Missing, "it is required")
	case *kind.DependentRequired:
		found = missingKeys(path, k.Missing, "it is required with "+k.Prop)
	case *kind.Dependency:
		found = missingKeys(path, k.Missing, "it is required with "+k.Prop)
	case *kind.PropertyNames:
		refused := Violation{Want: "a name that propertyNames allows", Got: jsonx.Quote(phrase.Clip(k.Property, 200))}
		refused.Path = jsonx.Child(path, k.Property)
		found = []Violation{refused}
	case *kind.AdditionalProperties:
		member := here.Getter()
		for _, name := range k.Properties {
			found = append(found, inventedKey(jsonx.Child(path, name), member(name)))
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			found = append(found, violations(cause, root)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		found = nearestAlternative(failure.Causes, root, path)
	}
	if len(found) == 0 {
		got := Show(here) + hint(failure.ErrorKind, here)
		found = []Violation{{Path: path, Want: wanted(failure.ErrorKind), Got: got}}
	}
	return sorted(found)
}

func missingKeys(path string, names []string, why string) []Violation {
	var found []Violation
	for _, name := range names {
		found = append(found, Violation{Path: jsonx.Child(path, name), Want: "a value (" + why + ")", Got: "nothing"})
	}
	return found
}

// nearestAlternative explains a value that fits no alternative: by the one it
// came closest to, or by listing them where each refuses it outright.
func nearestAlternative(causes []*jsonschema.ValidationError, root *jsonx.Value, path string) []Violation {
	var nearest, outright []Violation
	for _, cause := range causes {
		if found := violations(cause, root); found[0].Path == path {
			outright = append(outright, found[0])
		} else if nearest == nil || len(found) < len(nearest) {
			nearest = found
		}
	}
	if nearest != nil || outright == nil {
		return nearest
	}
	for _, other := range outright[1:] {
		outright[0].Want += " or " + other.Want
		if len(other.Got) > len(outright[0].Got) {
			outright[0].Got = other.Got // the same value, with a hint
		}
	}
	return outright[:1]
}

func wanted(k jsonschema.ErrorKind) string {
	switch k := k.(type) {
	case *kind.Type:
		return "type " + strings.Join(k.Want, " or ")
	case *kind.Enum:
		return "one of " + Show(fromNative(k.Want))
	case *kind.Const:
		return Show(fromNative(k.Want))
	case *kind.Format:
		return "the format " + k.Want
	case *kind.Pattern:
		return "a match of " + k.Want
	case *kind.Minimum:
		return "at least " + decimal(k.Want)
	case *kind.Maximum:
		return "at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "less than " + decimal(k.Want)
	case *kind.MultipleOf:
		return "a multiple of " + decimal(k.Want)
	case *kind.MinLength:
		return "at least " + phrase.Count(k.Want, "character")
	case *kind.MaxLength:
		return "at most " + phrase.Count(k.Want, "character")
	case *kind.MinItems:
		return "at least " + phrase.Count(k.Want, "item")
	case *kind.MaxItems:
		return "at most " + phrase.Count(k.Want, "item")
	case *kind.UniqueItems:
		return "no repeated item"
	case *kind.OneOf:
		return "a value that fits exactly one alternative"
	case *kind.FalseSchema:
		return "no value here"
	case *kind.Not:
		return "a value that the schema's not does not exclude"
	}
	return "a value that satisfies " + cmp.Or(strings.Join(k.KeywordPath(), " "), "the schema")
}

// fromNative undoes native. Marshalling would not do, as it writes a json.Number as text.
func fromNative(v any) *jsonx.Value {
	switch v := v.(type) {
	case bool:
		return jsonx.NewBool(v)
	case json.Number:
		return jsonx.NewNumber(string(v))
	case string:
		return jsonx.NewString(v)
	case []any:
		list := jsonx.NewArray()
		for _, item := range v {
			list.Items = append(list.Items, fromNative(item))
		}
		return list
	case map[string]any:
		object := jsonx.NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			object.Add(key, fromNative(v[key]))
		}
		return object
	}
	return &jsonx.Value{Kind: jsonx.Null}
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}
