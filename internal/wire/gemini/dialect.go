package gemini

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// The fields "parameters" and "responseSchema" hold a subset of OpenAPI, and not JSON Schema.
var (
	dialectKeywords = []string{
		"type", "format", "title", "description", "nullable", "enum", "default", "example", "items", "properties",
		"required", "propertyOrdering", "anyOf", "pattern", "minimum", "maximum", "minItems", "maxItems",
		"minLength", "maxLength", "minProperties", "maxProperties",
	}
	dialectTypes = []string{"TYPE_UNSPECIFIED", "STRING", "NUMBER", "INTEGER", "BOOLEAN", "ARRAY", "OBJECT", "NULL"}
)

// inDialect wraps a declaration, so that [tool.Extract] converts its "parameters" whatever the case of their types.
func inDialect(declaration *jsonx.Value) *jsonx.Value {
	// Vertex writes references without the dollar sign.
	schema.Walk(declaration.Get("parameters"), func(sub *jsonx.Value, _ string, _ int) {
		for i, member := range sub.Members {
			if member.Key == "ref" {
				member.Value.Text = strings.Replace(member.Value.Text, "#/defs/", "#/$defs/", 1)
			}
			if member.Key == "ref" || member.Key == "defs" {
				sub.Members[i].Key = "$" + member.Key
			}
		}
	})
	return jsonx.Pair("functionDeclarations", jsonx.NewArray(declaration))
}

// fromDialect returns a schema as JSON Schema, or as it is if it cannot be read.
func fromDialect(given *jsonx.Value) *jsonx.Value {
	declaration := jsonx.Pair("name", jsonx.NewString(formatName)).Add("parameters", given)
	var problems document.Problems
	found := tool.Extract(inDialect(declaration), "", problems.In(""))
	if len(found) != 1 || len(problems) > 0 {
		return given
	}
	return tool.SchemaOf(found[0]).Source()
}

// dialectFault words the first thing in a schema that the dialect has no place for, or returns "".
func dialectFault(root *jsonx.Value, place string) (fault string) {
	schema.Walk(root, func(sub *jsonx.Value, pointer string, _ int) {
		if fault == "" {
			fault = nodeFault(sub, place+strings.ReplaceAll(pointer, "/", "."))
		}
	})
	return fault
}

func nodeFault(sub *jsonx.Value, place string) string {
	for _, key := range sub.Keys() {
		if !slices.Contains(dialectKeywords, key) {
			return unknownName(key, place)
		}
	}
	declared := sub.Get("type")
	if declared != nil && !slices.Contains(dialectTypes, strings.ToUpper(declared.Str())) {
		return fmt.Sprintf("Invalid value at '%s.type': %s is not the name of one type.", place, declared)
	}
	for _, choice := range sub.Get("enum").List() {
		if !choice.Is(jsonx.String) {
			return fmt.Sprintf("Invalid value at '%s.enum' (TYPE_STRING), %s", place, choice)
		}
	}
	return ""
}
