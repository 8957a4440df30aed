package anthropic

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// refuseToolList checks what no tool shows alone.
func refuseToolList(in *wire.Incoming) *wire.Refusal {
	names := map[string]bool{}
	var strict []*tool.Definition
	deferred := 0
	for _, raw := range in.Tools {
		t := gjson.Parse(raw)
		name := t.Get("name").Str
		if name != "" && names[name] {
			return invalid("tools", "Tool names must be unique.")
		}
		names[name] = true
		if t.Get("strict").Bool() && has(t, "input_schema") {
			strict = append(strict, &tool.Definition{Strict: true, Parameters: []byte(t.Get("input_schema").Raw)})
		}
		if t.Get("defer_loading").Bool() {
			deferred++
		}
	}
	if refusal := refuseSearch(in, deferred, names); refusal != nil {
		return refusal
	}
	if excesses := rules.Targets["anthropic"].Excesses(strict); len(excesses) > 0 {
		return invalid("tools", "Schema is too complex for compilation: %s.", excesses[0])
	}
	return nil
}

func refuseFormat(in *wire.Incoming) *wire.Refusal {
	if !in.Format.Exists() {
		return nil
	}
	if breach := certain(rules.AnthropicFormat(in.FormatTool())); breach != nil {
		return invalid("output_config.format.schema", "at %s, %s", breach.Path, breach.Message)
	}
	return nil
}

func (codec) RefuseTool(t wire.OfferedTool) *wire.Refusal {
	place := fmt.Sprintf("tools.%d", t.Index)
	sent := gjson.Parse(t.Raw)
	kind := sent.Get("type").Str
	switch {
	case sent.Get("defer_loading").Bool() && has(sent, "cache_control"):
		return invalid(place, "a tool with defer_loading cannot have cache_control")
	case searchNamed(kind) != "" && sent.Get("name").Str != searchNamed(kind):
		return invalid(place+".name", "Input should be '%s'", searchNamed(kind))
	case ownType().MatchString(kind) && t.Definition != nil:
		return nil
	case kind != "" && kind != "custom":
		return invalid(place, "Input tag '%s' found using 'type' does not match any of the expected tags", kind)
	}
	place += ".custom"
	switch {
	case sent.Get("name").Str == "":
		return missing(place + ".name")
	case !has(sent, "input_schema"):
		return missing(place + ".input_schema")
	case has(sent, "parameters"):
		return extra(place + ".parameters")
	case t.Definition == nil:
		return invalid(place, "Input should be a valid tool definition")
	case t.AnySchema && !t.Definition.Strict:
		return refuseBreach(place, slices.DeleteFunc(rules.Anthropic(t.Definition), isAboutSchema))
	case !has(sent, "input_schema.type"):
		return missing(place + ".input_schema.type")
	}
	if refusal := refuseBreach(place, rules.Anthropic(t.Definition)); refusal != nil {
		return refusal
	}
	for i, example := range sent.Get("input_examples").Array() {
		if _, err := tool.Arguments(t.Definition, example.Raw); err != nil {
			return invalid(fmt.Sprintf("%s.input_examples.%d", place, i), "it does not fit input_schema: %v", err)
		}
	}
	return nil
}

func isAboutSchema(breach rules.Breach) bool { return breach.Path != "/name" }

func refuseBreach(place string, breaches []rules.Breach) *wire.Refusal {
	breach := certain(breaches)
	switch {
	case breach == nil:
		return nil
	case isAboutSchema(*breach):
		return invalid(place+".input_schema", "at %s, %s", breach.Path, breach.Message)
	}
	return invalid(place+".name", "%s", breach.Message)
}

func certain(breaches []rules.Breach) *rules.Breach {
	for _, breach := range breaches {
		if !breach.Doubtful {
			return &breach
		}
	}
	return nil
}
