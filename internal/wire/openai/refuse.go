package openai

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// RefuseRequest returns what both APIs say against a request as a whole, or nil.
func RefuseRequest(in *wire.Incoming) *wire.Refusal {
	switch {
	case in.Model == "":
		return wire.Invalid("missing_required_parameter", "model", "You must provide a model parameter.")
	case len(in.Messages) == 0:
		return Missing(in.API.ListKey)
	case len(in.Tools) == 0 && wire.Forces(in.ToolChoice):
		return OnlyWithTools("tool_choice")
	case !in.Format.Get("strict").Bool():
		return nil
	}
	format := in.FormatTool()
	if breach := certain(rules.OpenAI(format)); breach != nil {
		return wire.Invalid("invalid_json_schema", "response_format",
			"Invalid schema for response_format '%s': %s.", format.Name, breach.Message)
	}
	return nil
}

// Missing refuses a request that lacks a member.
func Missing(param string) *wire.Refusal {
	return wire.Invalid("missing_required_parameter", param, "Missing required parameter: '%s'.", param)
}

// OnlyWithTools refuses a member in a request that has no tools.
func OnlyWithTools(param string) *wire.Refusal {
	return wire.Invalid("", param, "Invalid value for '%s': it is only allowed when 'tools' are specified.", param)
}

// RefuseTool checks a tool. nested says whether the API wants a function's members under "function".
func RefuseTool(t wire.OfferedTool, nested bool) *wire.Refusal {
	place := fmt.Sprintf("tools[%d]", t.Index)
	if gjson.Get(t.Raw, "type").Str == "" {
		return Missing(place + ".type")
	}
	if t.Definition != nil && !tool.IsFunction(t.Definition) {
		return nil
	}
	isNested := gjson.Get(t.Raw, "function").IsObject()
	if nested {
		place += ".function"
	}
	if nested && !isNested {
		return Missing(place)
	}
	if t.Definition == nil || isNested != nested {
		return Missing(place + ".name")
	}
	return refuseDefinition(t, place)
}

func refuseDefinition(t wire.OfferedTool, place string) *wire.Refusal {
	breaches := rules.OpenAI(t.Definition)
	if t.AnySchema && !t.Definition.Strict {
		breaches = slices.DeleteFunc(breaches, func(b rules.Breach) bool { return b.Path != "/name" })
	}
	breach := certain(breaches)
	switch {
	case breach == nil:
		return nil
	case breach.Path == "/name":
		return wire.Invalid("invalid_value", place+".name", "Invalid '%s.name': %s.", place, breach.Message)
	}
	return wire.Invalid("invalid_function_parameters", place+".parameters",
		"Invalid schema for function '%s': at %s, %s.", t.Definition.Name, breach.Path, breach.Message)
}

func certain(breaches []rules.Breach) *rules.Breach {
	if i := slices.IndexFunc(breaches, func(b rules.Breach) bool { return !b.Doubtful }); i >= 0 {
		return &breaches[i]
	}
	return nil
}
