package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

var (
	apiSchemaKeys = []string{"parameters", "inputSchema", "input_schema",
		"parametersJsonSchema", "parameters_json_schema"}
	// frameworkSchemaKeys are LangChain's, LlamaIndex's and the OpenAI Agents SDK's.
	frameworkSchemaKeys = []string{"args_schema", "argsSchema", "tool_call_schema", "fn_schema", "params_json_schema"}
	schemaKeys          = slices.Concat(apiSchemaKeys, frameworkSchemaKeys, []string{cohereKey})
)

const cohereKey = "parameter_definitions"

// readParameters returns a definition's parameters as JSON Schema, or nil if it has none.
func readParameters(v *jsonx.Value, name string, geminiSpelling bool, report document.Reporter) *jsonx.Value {
	parameters := v.First(schemaKeys...)
	switch {
	case parameters == nil:
		reportUnreadParameters(v, name, report)
		return nil
	case !parameters.Is(jsonx.Object):
		report(parameters.Position, "the parameters of %s must be a JSON Schema, not %s", name, parameters.Kind)
		return nil
	case parameters == v.Get(cohereKey):
		return fromCohere(parameters, report)
	case parameters == v.First(frameworkSchemaKeys...) && len(parameters.Members) > 0 && !isSchema(parameters):
		report(parameters.Position, "the parameters of %s must be a JSON Schema: %s", name, schemaAdvice)
		return nil
	case parameters.Get("type").Str() == "OBJECT" || geminiSpelling:
		return fromOpenAPI(parameters)
	}
	return parameters
}

const schemaAdvice = `write "parameters": {"type": "object", "properties": {…}}`

func isSchema(v *jsonx.Value) bool {
	return v.Get("type").Is(jsonx.String) || v.First("properties", "$ref", "anyOf", "oneOf", "allOf") != nil
}

// reportUnreadParameters keeps a tool whose arguments are under an unknown key from being tried as one with none.
func reportUnreadParameters(v *jsonx.Value, name string, report document.Reporter) {
	for _, member := range v.Members {
		if seemsToHoldArguments(member) {
			report(member.Position, "%q seems to hold the arguments of %s, and is not read: %s",
				member.Key, name, schemaAdvice)
		}
	}
}

func seemsToHoldArguments(member jsonx.Member) bool {
	key := strings.ToLower(member.Key)
	empty := len(member.Value.Members) == 0 && len(member.Value.Items) == 0 && member.Value.Str() == ""
	describesResult := containsAny(key, "output", "return", "response", "result")
	if empty || describesResult || slices.Contains(Keys, member.Key) || strings.Contains(key, "$") {
		return false
	}
	return containsAny(key, "param", "args", "argument", "schema", "input", "properties", "fields", "signature") ||
		member.Value.Get("properties") != nil
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

var pythonTypes = map[string]string{
	"str": "string", "string": "string", "int": "integer", "integer": "integer", "float": "number", "number": "number",
	"bool": "boolean", "boolean": "boolean", "list": "array", "array": "array", "dict": "object", "object": "object",
}

// fromCohere rewrites Cohere's parameter_definitions, whose types are Python's, as JSON Schema.
func fromCohere(definitions *jsonx.Value, report document.Reporter) *jsonx.Value {
	properties := jsonx.NewObject()
	required := jsonx.NewArray()
	for _, member := range definitions.Members {
		property := fromPythonType(member.Value.Get("type").Str())
		if property == nil {
			report(member.Position, "the type of %s is not one of str, int, float, bool, list and dict", member.Key)
			continue
		}
		property.Members = append(property.Members, member.Value.Without("type", "required").Members...)
		properties.Add(member.Key, property)
		if member.Value.Get("required").True() {
			required.Items = append(required.Items, jsonx.NewString(member.Key))
		}
	}
	root := jsonx.Pair("type", jsonx.NewString("object")).Add("properties", properties).Add("required", required)
	return document.Place(root, definitions.Position)
}

// fromPythonType returns the schema of a type such as List[str], or nil.
func fromPythonType(spelling string) *jsonx.Value {
	outer, inner, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(spelling), "]"), "[")
	name, known := pythonTypes[outer]
	if !known {
		return nil
	}
	result := jsonx.Pair("type", jsonx.NewString(name))
	if name == "array" {
		result.Add("items", cmp.Or(fromPythonType(inner), jsonx.NewObject()))
	}
	return result
}

// isQuotedBound finds the likes of "maxItems": "3", as protocol buffers write 64-bit numbers.
func isQuotedBound(member jsonx.Member) bool {
	text := member.Value.Str()
	isBound := strings.HasPrefix(member.Key, "min") || strings.HasPrefix(member.Key, "max")
	return isBound && text != "" && len(text) < 19 && strings.Trim(text, "0123456789") == ""
}

// fromOpenAPI rewrites Gemini's dialect, which other servers refuse, as JSON Schema.
func fromOpenAPI(parameters *jsonx.Value) *jsonx.Value {
	parameters = parameters.Clone()
	schema.Walk(parameters, func(sub *jsonx.Value, _ string, _ int) {
		for _, member := range sub.Members {
			if isQuotedBound(member) {
				*member.Value = *jsonx.NewNumber(cmp.Or(strings.TrimLeft(member.Value.Text, "0"), "0"))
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
