package traffic

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// isLiteLLMRecord recognises LiteLLM's standard logging payload and its spend logs, where the reply is
// beside the messages.
func isLiteLLMRecord(record gjson.Result) bool {
	return firstOf(record, "messages", "proxy_server_request").Exists() &&
		firstOf(record, "model_parameters", "call_type", "response").Exists()
}

func readLiteLLMRecord(record gjson.Result, visit func(wire.Exchange)) {
	response := unquoted(record.Get("response"))
	api, _ := apis.OfReply(response.Raw)
	switch {
	case record.Get("status").Str == "failure":
		visit(wire.Exchange{Unusable: "LiteLLM logged them as failures"})
	case strings.Contains(record.Get("messages").Raw, "redacted-by-litellm") || len(response.Map()) == 0:
		visit(wire.Exchange{Unusable: "LiteLLM logged no messages or no reply; turn its message logging on"})
	case api != nil:
		visit(loggedExchange(record, api, response))
	default:
		visit(wire.Exchange{})
	}
}

// loggedExchange puts a request together again.
func loggedExchange(record gjson.Result, api *wire.API, response gjson.Result) wire.Exchange {
	var names, members []string
	add := func(name string, value gjson.Result) {
		if value.Type != gjson.Null && value.Raw != "{}" && !slices.Contains(names, name) {
			names = append(names, name)
			members = append(members, jsonx.Quote(name)+":"+value.Raw)
		}
	}
	add("model", record.Get("model"))
	add(api.ListKey, unquoted(record.Get("messages")))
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
	return wire.Exchange{
		API:      api,
		Request:  request,
		Status:   http.StatusOK,
		Response: response.Raw,
		URL:      record.Get("api_base").Str,
	}
}

// unquoted reads a list or an object that a database export has written as a string.
func unquoted(v gjson.Result) gjson.Result {
	if inner := gjson.Parse(v.Str); inner.Type == gjson.JSON && jsonx.Valid([]byte(v.Str)) {
		return inner
	}
	return v
}
