package traffic

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// isTrainingExample recognises a line of OpenAI's fine-tuning data.
func isTrainingExample(record gjson.Result) bool { return record.Get("messages").IsArray() }

// readTrainingExample makes each assistant message the answer to those before it.
func readTrainingExample(example gjson.Result, visit func(wire.Exchange)) {
	settings := `"model":` + jsonx.Quote(cmp.Or(example.Get("model").Str, "training-data"))
	for _, key := range []string{"tools", "functions", "tool_choice", "parallel_tool_calls", "response_format"} {
		if value := example.Get(key); value.Exists() {
			settings += `,"` + key + `":` + value.Raw
		}
	}
	var before []string
	answered := false
	for _, message := range example.Get("messages").Array() {
		// A message of weight 0 is context, not a wanted answer.
		if message.Get("role").Str == "assistant" && message.Get("weight").Raw != "0" {
			request := "{" + settings + `,"messages":[` + strings.Join(before, ",") + "]}"
			reply := completionOf(message)
			visit(wire.Exchange{API: apis.Common, Request: request, Status: http.StatusOK, Response: reply})
			answered = true
		}
		before = append(before, message.Raw)
	}
	if !answered {
		visit(wire.Exchange{Unusable: `they are requests with no reply; write each pair as {"request", "response"}`})
	}
}

func completionOf(message gjson.Result) string {
	finish := "stop"
	if message.Get("tool_calls.0").Exists() {
		finish = "tool_calls"
	}
	text := message.Raw
	if v, err := jsonx.ParseLoose([]byte(text)); err == nil {
		text = v.Without("weight").String()
	}
	return fmt.Sprintf(`{"choices":[{"index":0,"message":%s,"finish_reason":%q}]}`, text, finish)
}
