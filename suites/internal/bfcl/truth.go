package bfcl

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// arguments turns a call's options into a matcher. An argument that the ground
// truth leaves out may only be absent or spell out its default.
func arguments(options, parameters *jsonx.Value) *jsonx.Value {
	matcher := template(options).Without("$only")
	for _, property := range parameters.Get("properties").Fields() {
		if options.Get(property.Key) != nil {
			continue
		}
		if fallback := property.Value.Get("default"); fallback.Given() {
			matcher.Add(property.Key, jsonx.Pair("$optional", jsonx.Pair("$exact", fallback)))
		} else {
			matcher.Add(property.Key, jsonx.Pair("$absent", jsonx.NewBool(true)))
		}
	}
	return matcher
}

func template(options *jsonx.Value) *jsonx.Value {
	matcher := jsonx.NewObject()
	for _, member := range options.Members {
		if strings.HasPrefix(member.Key, "$") {
			return jsonx.Pair("$exact", options)
		}
		matcher.Add(member.Key, anyOf(member.Value))
	}
	return matcher.Add("$only", jsonx.NewBool(true))
}

// anyOf turns a list of options into a matcher. The option "" also lets the argument be left out.
func anyOf(options *jsonx.Value) *jsonx.Value {
	choices, optional := jsonx.NewArray(), false
	for _, option := range document.OneOrMany(options) {
		optional = optional || option.Is(jsonx.String) && option.Text == ""
		choices.Items = append(choices.Items, value(option))
	}
	matcher := jsonx.Pair("$oneOf", choices)
	switch len(choices.Items) {
	case 0:
		matcher = jsonx.Pair("$absent", jsonx.NewBool(true))
	case 1:
		matcher = choices.Items[0]
	}
	if optional {
		return jsonx.Pair("$optional", matcher)
	}
	return matcher
}

func value(option *jsonx.Value) *jsonx.Value {
	switch {
	case option.Str() != "":
		return jsonx.Pair("$text", option)
	case option.Is(jsonx.Object):
		return template(option)
	case option.Is(jsonx.Array):
		items := jsonx.NewArray()
		for _, item := range option.Items {
			items.Items = append(items.Items, value(item))
		}
		return items
	}
	return option
}
