package traffic

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// isLiteLLMRecord recognises LiteLLM's standard logging payload and its spend logs, where the reply is beside the messages.
func isLiteLLMRecord(record gjson.Result) bool {
	return firstOf(record, "messages", "proxy_server_request").Exists() &&
		firstOf(record, "model_parameters", "call_type", "response").Exists()
}

func readLiteLLMRecord(record gjson.Result, visit func(Exchange)) {
	response := unquoted(record.Get("response"))
	switch {
	case record.Get("status").Str == "failure":
		visit(Exchange{Unusable: "LiteLLM logged them as failures"})
	case strings.Contains(record.Get("messages").Raw, "redacted-by-litellm") || len(response.Map()) == 0:
		visit(Exchange{Unusable: "LiteLLM logged no messages or no reply; turn its message logging on"})
	case response.Get("choices").Exists():
		visit(loggedExchange(record, wire.Chat, "messages", response))
	case response.Get("output").Exists():
		visit(loggedExchange(record, wire.Responses, "input", response))
	default:
		visit(Exchange{})
	}
}

// loggedExchange puts a request together again. listKey is where the API keeps its messages.
func loggedExchange(record gjson.Result, api wire.API, listKey string, response gjson.Result) Exchange {
	var names, members []string
	add := func(name string, value gjson.Result) {
		if value.Type != gjson.Null && value.Raw != "{}" && !slices.Contains(names, name) {
			names = append(names, name)
			members = append(members, jsonx.Quote(name)+":"+value.Raw)
		}
	}
	add("model", record.Get("model"))
	add(listKey, unquoted(record.Get("messages")))
	for _, source := range []string{"model_parameters", "optional_params", "proxy_server_request"} {
		settings := unquoted(record.Get(source))
		if settings.Get("body").IsObject() {
			settings = settings.Get("body")
		}
		settings.ForEach(func(name, value gjson.Result) bool {
			add(name.Str, value)
			return true
		})
	}
	add("tools", record.Get("tools"))
	add("tool_choice", record.Get("tool_choice"))
	add("api_key", record.Get("api_key")) // so that it is masked wherever else it shows
	request := "{" + strings.Join(members, ",") + "}"
	return Exchange{API: api, Request: request, Status: http.StatusOK, Response: response.Raw, URL: record.Get("api_base").Str}
}

// unquoted reads a list or an object that a database export has written as a string.
func unquoted(v gjson.Result) gjson.Result {
	if inner := gjson.Parse(v.Str); inner.Type == gjson.JSON && jsonx.Valid([]byte(v.Str)) {
		return inner
	}
	return v
}
