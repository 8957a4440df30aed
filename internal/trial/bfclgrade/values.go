package bfclgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// kind is a Python type, in which 5 and 5.0 differ.
type kind string

const (
	none    kind = ""
	text    kind = "string"
	integer kind = "integer"
	float   kind = "float"
	list    kind = "array"
	dict    kind = "dict"
)

func kindOf(v *jsonx.Value) kind {
	if v.Kind == jsonx.Number && strings.ContainsAny(v.Text, ".eE") {
		return float
	}
	return [...]kind{jsonx.Null: "null", jsonx.Bool: "boolean", jsonx.Number: integer, jsonx.String: text, jsonx.Array: list, jsonx.Object: dict}[v.Kind]
}

func declaredKind(property *jsonx.Value) kind {
	switch name := property.Get("type").Str(); name {
	case "any":
		return text
	case "tuple":
		return list
	default:
		return kind(name)
	}
}

func isBlank(v *jsonx.Value) bool { return v.Is(jsonx.String) && v.Text == "" }

func sampleKind(options []*jsonx.Value) kind {
	for _, option := range options {
		if !isBlank(option) {
			return kindOf(option)
		}
	}
	return none
}

func gradeValue(v, property *jsonx.Value, options []*jsonx.Value) string {
	declared, actual, sample := declaredKind(property), kindOf(v), sampleKind(options)
	items := declaredKind(property.Get("items"))
	if declared == float && actual == integer {
		actual = float
	}
	switch {
	case actual != declared && actual != sample, actual == list && declared == list && len(options) == 0:
		return "type_error:simple"
	case actual == list && declared == list && !slices.ContainsFunc(options, func(option *jsonx.Value) bool { return admits(option, v, items) }):
		return "type_error:nested"
	case sample != none && sample != declared, declared != text && declared != dict && declared != list:
		return unless(slices.ContainsFunc(options, func(option *jsonx.Value) bool { return equal(v, option) }), "value_error:others")
	case declared == text:
		return unless(amongFolded(v, options), "value_error:string")
	case declared == dict:
		return firstThatFits(slices.DeleteFunc(slices.Clone(options), isBlank), "dict_checker:unclear", func(template *jsonx.Value) string { return fit(v, template) })
	case items == dict:
		return firstThatFits(options, "list_dict_checker:unclear", func(templates *jsonx.Value) string { return fitEach(v.Items, templates.List()) })
	}
	return unless(slices.ContainsFunc(options, func(option *jsonx.Value) bool {
		return (option.Is(jsonx.Array) || isBlank(option)) && slices.EqualFunc(v.Items, option.List(), equalFolded)
	}), "value_error:list/tuple")
}

func admits(option, v *jsonx.Value, items kind) bool {
	return !option.Is(jsonx.Array) || !slices.ContainsFunc(v.Items, func(item *jsonx.Value) bool {
		return kindOf(item) != items && kindOf(item) != sampleKind(option.Items)
	})
}

// firstThatFits returns "" if any option passes, and else the last one's error.
func firstThatFits(options []*jsonx.Value, errorType string, try func(*jsonx.Value) string) string {
	for _, option := range options {
		if errorType = try(option); errorType == "" {
			break
		}
	}
	return errorType
}

func fitEach(objects, templates []*jsonx.Value) string {
	if len(objects) != len(templates) {
		return "value_error:list_dict_count"
	}
	for i, object := range objects {
		if errorType := fit(object, templates[i]); errorType != "" {
			return errorType
		}
	}
	return ""
}

func fit(object, template *jsonx.Value) string {
	if !object.Is(jsonx.Object) || !omitsOnlyOptional(object, template) {
		return "value_error:dict_key"
	}
	for _, member := range object.Members {
		if options := template.Get(member.Key); options == nil {
			return "value_error:dict_key"
		} else if !amongFolded(member.Value, options.List()) {
			return "value_error:dict_value"
		}
	}
	return ""
}

var folding = strings.NewReplacer(" ", "", ",", "", ".", "", "/", "", "-", "", "_", "", "*", "", "^", "", "'", `"`)

func equalFolded(a, b *jsonx.Value) bool {
	if a.Is(jsonx.String) && b.Is(jsonx.String) {
		// The leaderboard lowers the case, which is not Unicode's folding.
		standard := func(v *jsonx.Value) string { return strings.ToLower(folding.Replace(v.Text)) }
		return standard(a) == standard(b)
	}
	return equal(a, b)
}

func amongFolded(v *jsonx.Value, options []*jsonx.Value) bool {
	return slices.ContainsFunc(options, func(option *jsonx.Value) bool { return equalFolded(v, option) })
}

// equal is Python's ==, to which true is 1.
func equal(a, b *jsonx.Value) bool {
	if b == nil {
		return false
	}
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case kindOf(a) == integer && kindOf(b) == integer:
		return jsonx.Equal(a, b)
	case aIsNumber && bIsNumber:
		return x == y
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, equal) && len(a.Members) == len(b.Members) &&
		!slices.ContainsFunc(a.Members, func(member jsonx.Member) bool { return !equal(member.Value, b.Get(member.Key)) })
}

func number(v *jsonx.Value) (float64, bool) {
	switch {
	case v.True():
		return 1, true
	case v.Is(jsonx.Number):
		value, _ := strconv.ParseFloat(v.Text, 64)
		return value, true
	}
	return 0, v.False()
}
