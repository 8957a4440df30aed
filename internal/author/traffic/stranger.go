package traffic

import "github.com/tidwall/gjson"

const notTraffic = "this is not traffic: import reads recordings, cassettes, HAR, traces, LiteLLM's logs, " +
	`fine-tuning data and {"request", "response"} JSON Lines`

// strangers are the files that people take for traffic, each with the members that give it away.
var strangers = []struct {
	members []string
	advice  string
}{
	{
		[]string{"mcpServers", "mcp.servers", "servers.*.command", "servers.*.url"},
		"this is a list of MCP servers, not traffic; print a server's tools with `tooltrial tools --mcp COMMAND`, " +
			"and start a suite from them with `tooltrial init`",
	},
	{
		[]string{"openapi", "swagger"},
		"this is an OpenAPI document, not traffic; " +
			"record an application that offers it as tools with `tooltrial proxy`",
	},
	{
		[]string{"providers", "prompts", "defaultTest", "tests.0.assert"},
		"this is a promptfoo config, not traffic; " +
			"run it with its base URL at `tooltrial proxy`, and import the recording",
	},
	{[]string{"cases"}, "this is a suite already; run it with `tooltrial run`"},
	{
		[]string{`[type].#(=="run")`},
		"this is a run file, which holds no requests; import the recording of a run instead",
	},
	{
		[]string{"spans", "traceID", "traceId", "trace_id"},
		"this is a trace in a form that import does not read; export it as OTLP JSON",
	},
	{
		[]string{"custom_id"},
		`this is one half of a batch; join each request's body to its reply's as {"request", "response"}`,
	},
	{
		[]string{
			"tools", "result.tools", "function", "parameters", "inputSchema", "input_schema", "functionDeclarations",
		},
		"these are tool definitions, not traffic; start a suite from them with `tooltrial init`",
	},
	{
		[]string{"choices", "output"},
		`these are replies without their requests; write each pair as {"request", "response"}`,
	},
}

// adviceOn says what a record is that no reader knows, and what to do with it.
func adviceOn(record gjson.Result) string {
	for _, stranger := range strangers {
		if firstOf(record, stranger.members...).Exists() {
			return stranger.advice
		}
	}
	return notTraffic
}
