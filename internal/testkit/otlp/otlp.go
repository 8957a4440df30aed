// Package otlp writes small OpenTelemetry exports for specs, around one conversation about the weather.
package otlp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// The tool, and the conversation in the GenAI conventions' terms.
const (
	CitySchema   = `{"type":"object","properties":{"city":{"type":"string"}}}`
	WeatherTools = `[{"type":"function","name":"weather","parameters":` + CitySchema + `}]`

	Asks         = `{"role":"user","parts":[{"type":"text","content":"Oslo?"}]}`
	CallsWeather = `{"role":"assistant","parts":[{"type":"tool_call","name":"weather","arguments":{"city":"Oslo"}}]}`
	SaysCold     = `{"role":"assistant","parts":[{"type":"text","content":"Cold."}]}`

	Opening  = "[" + Asks + "]"
	FollowUp = "[" + Asks + "," + CallsWeather +
		`,{"role":"user","parts":[{"type":"tool_call_response","response":{"c": 4}}]}]`
)

// Export is a line of the Collector's file, with spans of a library named lib.
func Export(spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"scope":{"name":"lib"},"spans":[` + strings.Join(spans, ",") + "]}]}]}\n"
}

// Span is a span with attributes, each given as a key and then a text.
func Span(trace, id string, attributes ...string) string {
	return fmt.Sprintf(`{"traceId":%q,"spanId":%q,"status":{},"attributes":%s}`, trace, id, keyValues(attributes))
}

// GenAISpan is a request that offers the weather tool.
func GenAISpan(trace, id, history, reply string, more ...string) string {
	return Span(trace, id, append(more, "gen_ai.operation.name", "chat", "gen_ai.tool.definitions", WeatherTools,
		"gen_ai.input.messages", history, "gen_ai.output.messages", "["+reply+"]")...)
}

// Logged is a line with one log record of the span s in the trace t.
func Logged(name string, body ...string) string {
	return fmt.Sprintf(`{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":"t","spanId":"s","eventName":%q,`+
		`"body":{"kvlistValue":{"values":%s}}}]}]}]}`+"\n", name, keyValues(body))
}

func keyValues(pairs []string) string {
	var list []string
	for p := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%s}}`, p[0], jsonx.Quote(p[1])))
	}
	return "[" + strings.Join(list, ",") + "]"
}
