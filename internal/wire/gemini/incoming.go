package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// formatName stands for the name of structured output, which has none on this API.
const formatName = "response"

func (codec) ReadRequest(in *wire.Incoming, document gjson.Result) {
	if system := systemText(document.Get("systemInstruction")); system != "" {
		in.Instructed = true
		in.Messages = append(in.Messages, wire.Message{Role: "system", Text: system})
	}
	in.Model = document.Get("model").Str
	for key, value := range document.ForEach {
		switch key.Str {
		case "model", "systemInstruction":
		case "stream":
			in.Stream = value.Bool()
		case "contents":
			readContents(in, value)
		case "tools":
			for _, entry := range value.Array() {
				readTool(in, entry)
			}
		case "toolConfig":
			keepParam(in, key.Str, readToolConfig(in, wire.Object(value.Raw)))
		case "generationConfig":
			keepParam(in, key.Str, readFormat(in, wire.Object(value.Raw)))
		default:
			in.Params[key.Str] = value
		}
	}
}

func systemText(instruction gjson.Result) string {
	if instruction.Type == gjson.String {
		return instruction.Str
	}
	var texts []string
	for _, text := range instruction.Get("parts.#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n\n")
}

func keepParam(in *wire.Incoming, name string, rest *jsonx.Value) {
	if len(rest.Members) > 0 {
		in.Params[name] = gjson.Parse(rest.String())
	}
}

// readToolConfig returns what is left of the config once the tool choice has been read.
func readToolConfig(in *wire.Incoming, config *jsonx.Value) *jsonx.Value {
	calling := config.Get("functionCallingConfig")
	if !calling.Is(jsonx.Object) {
		return config
	}
	for _, name := range calling.Get("allowedFunctionNames").List() {
		in.Allowed = append(in.Allowed, name.Str())
	}
	rest := calling.Without("allowedFunctionNames", "mode")
	in.ToolChoice = "auto"
	switch strings.ToUpper(calling.Get("mode").Str()) {
	case "", "MODE_UNSPECIFIED", "AUTO":
	case "NONE":
		in.ToolChoice = "none"
	case "ANY":
		in.ToolChoice = "required"
	default:
		rest.Add("mode", calling.Get("mode")) // no tool choice says VALIDATED, so it stays a parameter
	}
	if in.ToolChoice == "required" && len(in.Allowed) == 1 && wire.Forces(in.Allowed[0]) {
		in.ToolChoice = in.Allowed[0]
		in.Allowed = nil
	}
	if len(rest.Members) == 0 {
		return config.Without("functionCallingConfig")
	}
	return config.Set("functionCallingConfig", rest)
}

// readFormat returns what is left of the config once structured output has been read.
func readFormat(in *wire.Incoming, config *jsonx.Value) *jsonx.Value {
	schema := config.Get("responseJsonSchema")
	if older := config.Get("responseSchema"); schema == nil && older != nil {
		schema = fromDialect(older)
	}
	if schema == nil {
		return config
	}
	in.Format = gjson.Parse(jsonx.Pair("name", jsonx.NewString(formatName)).Add("schema", schema).String())
	return config.Without("responseJsonSchema", "responseSchema", "responseMimeType")
}
