package gemini

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const maxDeclarations = 512

var (
	functionName = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`)
	// paramFields are a request's fields besides its contents, system prompt and tools.
	paramFields = []string{
		"generationConfig", "toolConfig", "safetySettings", "cachedContent", "labels", "serviceTier", "store",
		"cacheControl", "continuationToken", "modelArmorConfig",
	}
	declarationFields = []string{
		"name", "description", "parameters", "parametersJsonSchema", "response", "responseJsonSchema", "behavior",
	}
	itemFaults = map[string]string{
		emptyTurn:      "GenerateContentRequest.contents.parts: contents.parts must not be empty.",
		strangeRole:    "Please use a valid role: user, model.",
		namelessResult: "GenerateContentRequest.contents.parts.function_response.name: Name cannot be empty.",
		bareResult:     "Invalid value at 'contents.parts.function_response.response': it must be an object.",
		unsignedCall:   "Function call is missing a thought_signature in functionCall parts.",
	}
)

func refusal(fault string) *wire.Refusal {
	if fault == "" {
		return nil
	}
	return wire.Invalid("", "", "%s", fault)
}

func unknownName(name, place string) string {
	if place != "" {
		place = " at '" + place + "'"
	}
	return fmt.Sprintf("Invalid JSON payload received. Unknown name %q%s: Cannot find field.", name, place)
}

// RefuseRequest holds a request to Gemini's own limit on functions, whatever the mock's is.
func (codec) RefuseRequest(in *wire.Incoming, _ int) *wire.Refusal {
	return refusal(cmp.Or(paramsFault(in), thinkingFault(in), contentsFault(in), toolsFault(in)))
}

func thinkingFault(in *wire.Incoming) string {
	thinking := in.Params["generationConfig"].Get("thinkingConfig")
	switch {
	case thinking.Get("thinkingLevel").Exists() && takesOnlyBudget(in.Model):
		return "Thinking level is not supported for this model."
	case thinking.Get("thinkingBudget").Raw == "0" && alwaysThinks(in.Model):
		return "Budget 0 is invalid. This model only works in thinking mode."
	}
	return ""
}

func paramsFault(in *wire.Incoming) string {
	for _, name := range slices.Sorted(maps.Keys(in.Params)) {
		if !slices.Contains(paramFields, name) {
			return unknownName(name, "")
		}
	}
	mode := in.Params["toolConfig"].Get("functionCallingConfig.mode")
	validated := strings.EqualFold(mode.Str, "VALIDATED")
	switch {
	case mode.Exists() && !validated:
		return "Invalid value at 'tool_config.function_calling_config.mode', " + mode.Raw
	case in.Allowed != nil && !wire.Forces(in.ToolChoice) && !validated:
		return "Please set allowed_function_names only when function calling mode is ANY or VALIDATED."
	}
	return ""
}

func contentsFault(in *wire.Incoming) string {
	for _, kind := range in.Unread {
		if fault := itemFaults[kind]; fault != "" {
			return fault
		}
	}
	if !slices.ContainsFunc(in.Messages, func(m wire.Message) bool { return m.Role != "system" }) {
		return "GenerateContentRequest.contents: contents is not specified"
	}
	const miscounted = "Please ensure that the number of function response parts is equal to " +
		"the number of function call parts of the function call turn."
	waiting := 0
	for _, m := range in.Messages {
		switch {
		case m.Role == "tool":
			waiting--
		case waiting != 0:
			return miscounted
		default:
			waiting = len(m.Calls)
		}
	}
	if waiting != 0 {
		return miscounted
	}
	return ""
}

func toolsFault(in *wire.Incoming) string {
	declared := map[string]bool{}
	for _, raw := range in.Tools {
		name := gjson.Get(raw, "name").Str
		if name == "" {
			name = gjson.Get(raw, "functionDeclarations.0.name").Str
		}
		if declared[name] {
			return "Duplicate function declaration found: " + name
		}
		if name != "" {
			declared[name] = true
		}
	}
	switch {
	case len(declared) > maxDeclarations:
		return fmt.Sprintf("At most %d function declarations can be specified.", maxDeclarations)
	case len(declared) == 0 && in.ToolChoice != "":
		return "Function calling config is set without function_declarations."
	}
	for _, name := range in.Allowed {
		if !declared[name] {
			return fmt.Sprintf("allowed_function_names holds %q, which is not among the function_declarations.", name)
		}
	}
	return ""
}

func (codec) RefuseTool(t wire.OfferedTool) *wire.Refusal {
	if t.Definition != nil && ownKind(t.Definition) != "" {
		return nil
	}
	place := fmt.Sprintf("tools[0].function_declarations[%d]", t.Index)
	declaration := wire.Object(t.Raw)
	declaration = cmp.Or(declaration.At("/functionDeclarations/0"), declaration)
	if fault := declarationFault(declaration, place); fault != "" {
		return refusal(fault)
	}
	if t.Definition == nil {
		return refusal("Invalid value at '" + place + "': it is not a function declaration.")
	}
	if t.AnySchema {
		return nil
	}
	root := tool.SchemaOf(t.Definition).Source()
	if root.Get("type") != nil && !schema.HasType(root, "object") {
		return refusal(place + ": the schema of the parameters must be of type object.")
	}
	return refusal(dialectFault(declaration.Get("parameters"), place+".parameters"))
}

func declarationFault(declaration *jsonx.Value, place string) string {
	for _, key := range declaration.Keys() {
		if !slices.Contains(declarationFields, key) {
			return unknownName(key, place)
		}
	}
	switch {
	case !functionName().MatchString(declaration.Get("name").Str()):
		return place + ".name: Invalid function name. It must start with a letter or an underscore, " +
			"go on with letters, digits, underscores, dots, colons or dashes, and have at most 128 characters."
	case declaration.Get("parameters") != nil && declaration.Get("parametersJsonSchema") != nil:
		return place + ": parameters and parameters_json_schema must not both be set."
	}
	return ""
}
