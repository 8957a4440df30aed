package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/schema"
)

var (
	schemaKeys    = []string{"parameters", "inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema"}
	responsesKeys = []string{"defer_loading", "output_schema", "allowed_callers"}
	geminiKeys    = []string{"functionDeclarations", "function_declarations"}
	listKeys      = []string{"tools", "functions", "result", "body"}
	// Keys are the keys that a definition has in any shape.
	Keys = slices.Concat(schemaKeys, responsesKeys, []string{"name", "description", "strict", "type", "title",
		"annotations", "outputSchema", "execution", "icons", "_meta", "cache_control", "input_examples", "x-lint-off"})
)

// ReadFile returns the definitions in a tool file.
func ReadFile(path string) ([]*Definition, error) {
	root, err := document.Read(path)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	definitions := Extract(root, path, problems.In(path))
	if len(definitions) == 0 && len(problems) == 0 {
		problems.In(path)(root.Position, "no tool definition found here")
	}
	return definitions, problems.Err()
}

// Extract returns the definitions in a value: one definition, a list of them,
// or a request or listing that holds such a list.
func Extract(v *jsonx.Value, file string, report document.Reporter) []*Definition {
	var found []*Definition
	switch kind := v.Get("type").Str(); {
	case v.Is(jsonx.Array):
		for _, item := range v.Items {
			found = append(found, Extract(item, file, report)...)
		}
	case !v.Is(jsonx.Object):
		report(v.Position, "a tool definition must be a mapping, not %s", v.Kind)
	case v.First(geminiKeys...) != nil:
		for _, declaration := range document.OneOrMany(v.First(geminiKeys...)) {
			found = append(found, define(declaration, file, declaration.Get("parameters") != nil, report)...)
		}
	case v.First(listKeys...) != nil && v.First(schemaKeys...) == nil:
		return Extract(v.First(listKeys...), file, report)
	case v.Get("function").Is(jsonx.Object):
		function := v.Get("function")
		if v.Get("strict") != nil && function.Get("strict") == nil {
			function = function.Without().Add("strict", v.Get("strict"))
		}
		return define(function, file, false, report)
	case kind != "" && !strings.EqualFold(kind, "function") && v.First(schemaKeys...) == nil:
		if nearest, distance := lexical.Nearest(kind, []string{"function"}); distance <= 2 {
			report(v.Get("type").Position, "unknown tool type %q; did you mean %q?", kind, nearest)
		}
		name := cmp.Or(v.Get("name").Str(), v.Get(kind).Get("name").Str(), v.Get("server_label").Str(), kind)
		found = append(found, &Definition{Name: name, foreign: v.Append(nil), origin: Origin{File: file, Source: v}})
	case len(v.Members) == 1 && v.Members[0].Value.Is(jsonx.Object) && len(v.Members[0].Value.Members) == 0:
		// Gemini lists its own tools, such as {"googleSearch": {}}, beside the functions.
	default:
		return define(v, file, false, report)
	}
	return found
}

func define(v *jsonx.Value, file string, geminiSpelling bool, report document.Reporter) []*Definition {
	d := &Definition{
		Name:        report.Text(v.Get("name"), "a tool's name"),
		Description: report.Text(v.Get("description"), "a tool's description"),
		origin:      Origin{File: file, Source: v},
	}
	if d.Name == "" {
		report(v.Position, "this is not a tool definition: it has no name")
		return nil
	}
	if strict := report.Bool(v.Get("strict"), "strict"); strict != nil {
		d.Strict = *strict
	}
	for _, member := range v.Members {
		if slices.Contains(responsesKeys, member.Key) && member.Value.Given() {
			d.extra = member.Value.Append(append(d.extra, `,"`+member.Key+`":`...))
		} else if !slices.Contains(Keys, member.Key) && len(member.Key) > 5 {
			// Other keys pass, but a misspelt "parameters" would silently test another tool.
			if nearest, distance := lexical.Nearest(member.Key, Keys); distance <= 2 && v.Get(nearest) == nil {
				report(member.Position, "unknown key %q in the tool %s; did you mean %q?", member.Key, d.Name, nearest)
			}
		}
	}
	if parameters := v.First(schemaKeys...); parameters != nil {
		if !parameters.Is(jsonx.Object) {
			report(parameters.Position, "the parameters of %s must be a JSON Schema, not %s", d.Name, parameters.Kind)
			return []*Definition{d}
		}
		if parameters.Get("type").Str() == "OBJECT" || geminiSpelling {
			parameters = fromOpenAPI(parameters)
		}
		d.origin.Parameters, d.Parameters = parameters, parameters.Append(nil)
	}
	return []*Definition{d}
}

// fromOpenAPI rewrites Gemini's dialect, which other servers refuse, as JSON Schema.
func fromOpenAPI(parameters *jsonx.Value) *jsonx.Value {
	parameters = parameters.Clone()
	schema.Walk(parameters, func(sub *jsonx.Value, _ string, _ int) {
		for _, member := range sub.Members {
			// Protocol buffers write 64-bit numbers as strings.
			if text := member.Value.Str(); text != "" && strings.Trim(text, "0123456789") == "" && len(text) < 19 &&
				(strings.HasPrefix(member.Key, "min") || strings.HasPrefix(member.Key, "max")) {
				*member.Value = *jsonx.NewNumber(cmp.Or(strings.TrimLeft(text, "0"), "0"))
			}
		}
		declared := sub.Get("type")
		if !declared.Is(jsonx.String) {
			return
		}
		declared.Text = strings.ToLower(declared.Text)
		if sub.Get("nullable").True() {
			*sub = *sub.Without("nullable").Set("type", jsonx.NewArray(declared, jsonx.NewString("null")))
			if choices := sub.Get("enum"); choices != nil {
				choices.Items = append(choices.Items, &jsonx.Value{})
			}
		}
	})
	return parameters
}
