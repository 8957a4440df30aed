package gemini

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func (codec) Receive(path, body string) string {
	request, err := jsonx.ParseLoose([]byte(body))
	if err != nil || !request.Is(jsonx.Object) {
		return body
	}
	request = respell(request)
	document := jsonx.NewObject()
	if e, found := endpointIn(path); found {
		request = request.Without("stream")
		document.Add("model", jsonx.NewString(e.model))
		if e.stream {
			request.Add("stream", jsonx.NewBool(true))
		}
	} else if model := request.Get("model"); model != nil {
		document.Add("model", jsonx.NewString(bareModel(model.Str())))
	}
	if tools := request.Get("tools"); tools != nil {
		request.Set("tools", flatTools(tools))
	}
	document.Members = append(document.Members, request.Without("model").Members...)
	return document.String()
}

func flatTools(tools *jsonx.Value) *jsonx.Value {
	flat := jsonx.NewArray()
	for _, entry := range tools.Items {
		if entry.Get("name") != nil || !entry.Is(jsonx.Object) {
			flat.Items = append(flat.Items, entry) // as a document has it
			continue
		}
		for _, member := range entry.Members {
			flat.Items = append(flat.Items, tool.Declarations(jsonx.Pair(member.Key, member.Value))...)
		}
	}
	return flat
}

var (
	// usersData are the fields whose content is the user's own, with keys that must stay as they are.
	usersData = []string{
		"args", "response", "parametersJsonSchema", "responseJsonSchema", "responseFormat", "default", "example",
		"const", "labels", "partMetadata", "headers",
	}
	// namedSchemas are the fields whose keys are the user's, and whose values are in Gemini's dialect of schemas.
	namedSchemas = []string{"properties", "defs", "$defs", "definitions"}
	// repeated are the lists for which the API also takes a single item.
	repeated = []string{"contents", "parts", "tools", "functionDeclarations", "allowedFunctionNames"}
)

// respell returns a part of a request with the API's own fields in camelCase, and without those that are null.
func respell(v *jsonx.Value) *jsonx.Value {
	switch v.Kind {
	case jsonx.Array:
		out := jsonx.NewArray()
		for _, item := range v.Items {
			out.Items = append(out.Items, respell(item))
		}
		return out
	case jsonx.Object:
		out := jsonx.NewObject()
		for _, member := range v.Members {
			if member.Value.Given() {
				name := fieldName(member.Key)
				out.Add(name, respellField(name, member.Value))
			}
		}
		return out
	default:
		return v
	}
}

// fieldName leaves alone a schema's extensions, such as x-display_name.
func fieldName(key string) string {
	if strings.ContainsAny(key, "-$") {
		return key
	}
	return camel(key)
}

func respellField(name string, value *jsonx.Value) *jsonx.Value {
	switch {
	case slices.Contains(usersData, name):
		return value
	case slices.Contains(namedSchemas, name) && value.Is(jsonx.Object):
		out := jsonx.NewObject()
		for _, member := range value.Members {
			out.Add(member.Key, respell(member.Value))
		}
		return out
	case slices.Contains(repeated, name) && !value.Is(jsonx.Array):
		return jsonx.NewArray(respell(value))
	}
	return respell(value)
}
