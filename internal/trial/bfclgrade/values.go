package bfclgrade

import (
	"slices"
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

var kinds = map[jsonx.Kind]kind{
	jsonx.Null: "null", jsonx.Bool: "boolean", jsonx.Number: integer,
	jsonx.String: text, jsonx.Array: list, jsonx.Object: dict,
}

func kindOf(v *jsonx.Value) kind {
	if v.Kind == jsonx.Number && strings.ContainsAny(v.Text, ".eE") {
		return float
	}
	return kinds[v.Kind]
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

// isBlank finds the option by which the leaderboard says that an argument may be left out.
func isBlank(v *jsonx.Value) bool { return v.Is(jsonx.String) && v.Text == "" }

func sampleKind(options []*jsonx.Value) kind {
	for _, option := range options {
		if !isBlank(option) {
			return kindOf(option)
		}
	}
	return none
}

// gradeValue holds an argument to its declared type, and then to the values that are acceptable.
func gradeValue(v, property *jsonx.Value, options []*jsonx.Value) string {
	if errorType := gradeType(v, property, options); errorType != "" {
		return errorType
	}
	declared := declaredKind(property)
	sample := sampleKind(options)
	// The leaderboard takes an answer of another type than the declared one for a variable's name, and folds nothing.
	isVariable := sample != none && sample != declared
	switch {
	case isVariable, declared != text && declared != dict && declared != list:
		return unless(among(v, options, equal), "value_error:others")
	case declared == text:
		return unless(among(v, options, equalFolded), "value_error:string")
	case declared == dict:
		templates := slices.DeleteFunc(slices.Clone(options), isBlank)
		return firstThatFits(v, templates, fit, "dict_checker:unclear")
	case declaredKind(property.Get("items")) == dict:
		return firstThatFits(v, options, fitEach, "list_dict_checker:unclear")
	}
	return unless(among(v, options, equalLists), "value_error:list/tuple")
}

func gradeType(v, property *jsonx.Value, options []*jsonx.Value) string {
	declared := declaredKind(property)
	actual := kindOf(v)
	if declared == float && actual == integer {
		actual = float
	}
	switch {
	case actual != declared:
		return unless(actual == sampleKind(options), "type_error:simple")
	case actual != list:
		return ""
	case len(options) == 0:
		return "type_error:simple"
	}
	items := declaredKind(property.Get("items"))
	admitted := slices.ContainsFunc(options, func(option *jsonx.Value) bool { return admits(option, v, items) })
	return unless(admitted, "type_error:nested")
}

func admits(option, v *jsonx.Value, items kind) bool {
	return !option.Is(jsonx.Array) || !slices.ContainsFunc(v.Items, func(item *jsonx.Value) bool {
		return kindOf(item) != items && kindOf(item) != sampleKind(option.Items)
	})
}

// firstThatFits returns "" if any option passes, else the last one's error, and ifNone where there is no option.
func firstThatFits(v *jsonx.Value, options []*jsonx.Value, grade func(v, _ *jsonx.Value) string, ifNone string) string {
	errorType := ifNone
	for _, option := range options {
		errorType = grade(v, option)
		if errorType == "" {
			break
		}
	}
	return errorType
}

func fitEach(v, option *jsonx.Value) string {
	objects := v.Items
	templates := option.List()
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
		options := template.Get(member.Key)
		if options == nil {
			return "value_error:dict_key"
		}
		if !among(member.Value, options.List(), equalFolded) {
			return "value_error:dict_value"
		}
	}
	return ""
}
