package gemini

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (codec) AppendRequest(out []byte, r *wire.Request, encodeTool func(*tool.Definition) []byte) []byte {
	params := paramsOf(r)
	contents, system := arrange(r.Items)
	if len(system) > 0 {
		params.Set("systemInstruction", jsonx.Pair("parts", jsonx.NewArray(system...)))
	}
	if r.Stream {
		params.Set("stream", jsonx.NewBool(true))
	}
	setFormat(section(params, "generationConfig"), r.Format)
	params.Set("toolConfig", toolConfig(section(params, "toolConfig"), r))
	settings := map[string]json.RawMessage{}
	for _, member := range params.Members {
		isSection := member.Key == "generationConfig" || member.Key == "toolConfig"
		if !isSection || len(member.Value.Members) > 0 {
			settings[member.Key] = member.Value.Append(nil)
		}
	}
	named := *r
	named.Model = bareModel(r.Model)
	return named.AppendDocument(out, contents, encodeTool, settings)
}

// section returns an object's member that is an object, which it adds if need be.
func section(parent *jsonx.Value, name string) *jsonx.Value {
	if !parent.Get(name).Is(jsonx.Object) {
		parent.Set(name, jsonx.NewObject())
	}
	return parent.Get(name)
}

var (
	// generationFields belong in generationConfig, and may be given beside it.
	generationFields = []string{
		"temperature", "topP", "topK", "seed", "maxOutputTokens", "stopSequences", "presencePenalty",
		"frequencyPenalty", "candidateCount", "thinkingConfig", "mediaResolution", "responseMimeType",
		"responseModalities",
	}
	// otherNames are what other providers call some of them.
	otherNames = map[string]string{
		"maxTokens": "maxOutputTokens", "maxCompletionTokens": "maxOutputTokens",
		"stop": "stopSequences", "n": "candidateCount",
	}
)

// paramsOf returns the user's parameters, each where Gemini has it. What generationConfig itself says wins.
func paramsOf(r *wire.Request) *jsonx.Value {
	given := jsonx.NewObject()
	for _, key := range slices.Sorted(maps.Keys(r.Params)) {
		if value, err := jsonx.ParseLoose(r.Params[key]); err == nil {
			given.Add(key, value)
		}
	}
	params := jsonx.NewObject()
	generation := jsonx.NewObject()
	for _, member := range respell(given).Members {
		name := member.Key
		if own, differs := otherNames[name]; differs {
			name = own
		}
		switch {
		case name == "stopSequences" && member.Value.Is(jsonx.String):
			generation.Set(name, jsonx.NewArray(member.Value))
		case slices.Contains(generationFields, name):
			generation.Set(name, member.Value)
		case name == "reasoningEffort":
			generation.Set("thinkingConfig", thinkingFor(r.Model, member.Value))
		case name == "parallelToolCalls": // Lacks speaks of it
		default:
			params.Set(name, member.Value)
		}
	}
	for _, member := range params.Get("generationConfig").Fields() {
		generation.Set(member.Key, member.Value)
	}
	return params.Set("generationConfig", generation)
}

// budgets are those that Google's own endpoint for OpenAI's API gives a model that takes no level.
var budgets = map[string]string{"none": "0", "minimal": "1024", "low": "1024", "medium": "8192", "high": "24576"}

func takesOnlyBudget(model string) bool {
	return wire.IsFrom(model, "gemini", 2, 0) && !wire.IsFrom(model, "gemini", 3, 0)
}

func alwaysThinks(model string) bool {
	return wire.IsFrom(model, "gemini", 2, 5) && strings.Contains(model, "-pro")
}

func thinkingFor(model string, effort *jsonx.Value) *jsonx.Value {
	if effort.Str() == "none" || takesOnlyBudget(model) {
		return jsonx.Pair("thinkingBudget", jsonx.NewNumber(cmp.Or(budgets[effort.Str()], budgets["high"])))
	}
	return jsonx.Pair("thinkingLevel", effort)
}

func setFormat(generation *jsonx.Value, format *tool.Definition) {
	if format == nil {
		return
	}
	generation.Members = generation.Without("responseSchema").Members
	generation.Set("responseMimeType", jsonx.NewString("application/json"))
	generation.Set("responseJsonSchema", tool.SchemaOf(format).Source())
}

// toolConfig adds what the case sets to the user's own toolConfig.
func toolConfig(config *jsonx.Value, r *wire.Request) *jsonx.Value {
	if !slices.ContainsFunc(r.Tools, tool.IsFunction) {
		return config.Without("functionCallingConfig") // Gemini would refuse it
	}
	hasOwn := slices.ContainsFunc(r.Tools, func(d *tool.Definition) bool { return ownKind(d) != "" })
	if hasOwn && config.Get("includeServerSideToolInvocations") == nil {
		// Gemini takes its own tools beside functions only with this.
		config.Add("includeServerSideToolInvocations", jsonx.NewBool(true))
	}
	mode := modeFor(r)
	if mode == "" || r.ToolChoice == "" && config.At("/functionCallingConfig/mode") != nil {
		return config
	}
	calling := section(config, "functionCallingConfig").Without("allowedFunctionNames")
	calling.Set("mode", jsonx.NewString(mode))
	if wire.Forces(r.ToolChoice) && r.ToolChoice != "required" {
		calling.Add("allowedFunctionNames", jsonx.NewArray(jsonx.NewString(r.ToolChoice)))
	}
	return config.Set("functionCallingConfig", calling)
}

func modeFor(r *wire.Request) string {
	switch {
	case r.ToolChoice == "none":
		return "NONE"
	case wire.Forces(r.ToolChoice):
		return "ANY"
	case slices.ContainsFunc(r.Tools, isStrict):
		return "VALIDATED"
	case r.ToolChoice == "auto":
		return "AUTO"
	}
	return ""
}

func isStrict(d *tool.Definition) bool { return d.Strict }
