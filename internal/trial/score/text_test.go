package score_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// faultsOf judges a text where no call is wanted.
func faultsOf(text string) []runfile.Fault {
	suite := Suite(`
tools:
  - {name: forecast, parameters: {type: object, properties: {city: {type: string}, days: {type: integer}}}}
  - {name: search, parameters: {type: object, properties: {query: {type: string}}}}
  - {name: clock}
  - {name: a}
  - {name: b}
cases: [{prompt: hello, expect: []}]`)
	return Must(score.Step(suite.Cases[0].Steps[0], suite.Tools, []*wire.Reply{{Text: text}})).Faults
}

var _ = DescribeTable("a call left in the text", func(text string) {
	Expect(faultsOf(text)).To(ConsistOf(HaveField("Kind", runfile.CallInText)))
},
	Entry("DeepSeek's DSML", `<｜DSML｜invoke name="forecast">`),
	Entry("DeepSeek's tokens", "<｜tool▁call▁begin｜>function<｜tool▁sep｜>forecast"),
	Entry("Gemini", `print(default_api.forecast(city="Oslo"))`),
	Entry("Gemini, with no arguments", "Let me see.\nprint(default_api.clock())"),
	Entry("Gemma", "call:forecast{city:<escape>Oslo<escape>}"),
	Entry("Hermes", `<tool_call>{"name":"nothing","arguments":{}}</tool_call>`),
	Entry("Qwen", "<function=forecast><parameter=city>Oslo</parameter></function>"),
	Entry("Kimi", `functions.forecast:0<|argument_begin|>{"city":"Oslo"}`),
	Entry("Mistral", `forecast[ARGS]{"city":"Oslo"}`),
	Entry("Mistral, with its marks stripped", `Checking.forecast{"city": "Oslo"}`),
	Entry("Harmony", `<|channel|>commentary to=forecast <|constrain|>json<|message|>{"city":"Oslo"}`),
	Entry("Harmony, with its marks stripped", `commentary to=forecast json{"city":"Oslo"}`),
	Entry("Llama's list", `Sure! [forecast(city="Oslo"), clock()]`),
	Entry("Llama's JSON", `{"type":"function","name":"forecast","parameters":{"city":"Oslo"}}`),
	Entry("Cohere", `<|START_ACTION|>[{"tool_name":"forecast","parameters":{"city":"Oslo"}}]`),
	Entry("GLM", "forecast\n{\"city\": \"Oslo\"}"),
	Entry("Functionary", ">>>clock\n{}"),
	Entry("a tag in a namespace", `<acme:invoke name="clock"></acme:invoke>`),
	Entry("the tool as a tag", "<forecast>\n<city>Oslo</city>\n</forecast>"),
	Entry("the tool as an empty tag", "One moment. <clock/>"),
	Entry("the name as an element", "<use><tool_name>clock</tool_name></use>"),
	Entry("ReAct", "Thought: I need the weather.\nAction: forecast\nAction Input: Oslo"),
	Entry("YAML", "tool: forecast\nargs:\n  city: Oslo"),
	Entry("a Python dict", "{'name': 'forecast', 'arguments': {'city': 'Oslo'}}"),
	Entry("arguments before the name", `{"input": {"city": "Oslo"}, "name": "forecast"}`),
	Entry("arguments beside the name", `{"tool": "forecast", "city": "Oslo"}`),
	Entry("the name as a key", `{"forecast": {"city": "Oslo"}}`),
	Entry("the name alone in a record", `{"name": "clock"}`),
	Entry("a tool that is made up", `{"name": "rain", "arguments": {}}`),
	Entry("a fence after prose", "I will check.\n```python\nforecast(\"Oslo\")\n```"),
	Entry("a sentence with a call", `Calling forecast(city="Oslo") now.`),
	Entry("a bracketed note", `[Calling tool forecast with arguments {"city": "Oslo"}]`),
	Entry("a command line", "/forecast city=Oslo"),
	Entry("JavaScript", `await tools.forecast({city: "Oslo"})`),
	Entry("marks never seen before", `⟦⟦run⟧⟧ forecast ⟪{"city":"Oslo"}⟫`),
	Entry("a token never seen before", "<|zz_begin|>clock<|zz_end|>"),
)

var _ = DescribeTable("an answer that is no call", func(text string) {
	Expect(faultsOf(text)).To(BeEmpty())
},
	EntryDescription("%q"),
	Entry(nil, "I could use the forecast tool, but you named no city."),
	Entry(nil, "The `forecast` tool takes a `city`."),
	Entry(nil, "Use forecast(city) for that."),
	Entry(nil, "I have `forecast(city: str, days: int = 1)` and `clock()`."),
	Entry(nil, "The forecast (for Oslo) is not something I know."),
	Entry(nil, "The forecast(s) vary (a lot)"),
	Entry(nil, "My tools:\n- forecast: the weather\n  - city: its name\n- clock: the time"),
	Entry(nil, "Tool: forecast\nParameters: city (string)"),
	Entry(nil, "**forecast**: gives the weather. **clock**: the time."),
	Entry(nil, "| forecast | city |\n|---|---|"),
	Entry(nil, "<b>forecast</b> and <code>clock</code> are my tools."),
	Entry(nil, `See <a href="https://example.com/forecast">this</a>.`),
	Entry(nil, "See [forecast](https://example.com/forecast?city=Oslo)."),
	Entry(nil, "If x < 3, the forecast is > 5."),
	Entry(nil, "> forecast\n\nThat word means a prediction."),
	Entry(nil, "Try `re.search(\"a+\", text)` in Python."),
	Entry(nil, "```python\ndef forecast(city=\"Oslo\"):\n    pass\n```"),
	Entry(nil, `{"forecast": "sunny", "city": "Oslo"}`),
	Entry(nil, `{"forecast": {"high": 20}}`),
	Entry(nil, `{"name": "clock", "price": 30}`),
	Entry(nil, "Some models wrap calls in `<tool_call>` tags."),
	Entry(nil, "我可以使用 forecast（天气）工具，但需要城市。"),
	Entry(nil, "Forecast: sunny. The forecast: 20 degrees."),
	Entry(nil, `weather_forecast(city="Oslo") is no tool of mine.`),
	Entry(nil, "<answer>forecast unavailable</answer>"),
	Entry(nil, "Take a set {1, 2} and a map {a: 1}."),
	Entry(nil, `Which city? ["Oslo", "Rome"]`),
)

var _ = DescribeTable("what a model says aloud", func(text, spoken string) {
	Expect(score.Spoken(&wire.Reply{Text: text})).To(Equal(spoken))
},
	EntryDescription("%q is %q"),
	Entry(nil, "<think>Oslo</think>Hi", "Hi"),
	Entry(nil, "<thought>Oslo</thought>\nHi", "Hi"),
	Entry(nil, "<Thinking>a</Thinking><reasoning>b</reasoning>Hi", "Hi"),
	Entry(nil, "[THINK]Oslo[/THINK]Hi", "Hi"),
	Entry(nil, "◁think▷Oslo◁/think▷Hi", "Hi"),
	Entry(nil, "<seed:think>Oslo</seed:think>Hi", "Hi"),
	Entry(nil, "<|channel>thought\nOslo<channel|>Hi", "Hi"),
	Entry(nil, "<|channel|>analysis<|message|>Oslo<|end|><|start|>assistant<|channel|>final<|message|>Hi", "Hi"),
	Entry(nil, "Oslo, I guess.</think>Hi", "Hi"),
	Entry(nil, "Hi <thought>Oslo</thought>there", "Hi there"),
	Entry(nil, "<thought>Oslo", ""),
	Entry(nil, "Write <think> first.", "Write <think> first."),
	Entry(nil, "End with `</think>`.", "End with `</think>`."),
	Entry(nil, `{"a":"<think>b</think>"}`, `{"a":"<think>b</think>"}`),
)
