package mockmodel_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/mockmodel"
)

func taking(name, description, parameter string) *tool.Definition {
	const format = `{"type":"object","properties":{%q:{"type":"string"}},"required":[%[1]q]}`
	return &tool.Definition{Name: name, Description: description, Parameters: fmt.Appendf(nil, format, parameter)}
}

var (
	forecast    = taking("get_weather", "Get the weather in a city.", "city")
	clock       = taking("get_time", "Tell the time in a city.", "city")
	searchTools = taking("search_tools", "Search for tools, such as one for the weather.", "query")
)

const aboutLima = "How is the weather in Lima?"

// dialogue is a conversation with a mock of its own.
type dialogue struct {
	*wire.Request
	url string
}

func talk(api *wire.API, stream bool, script string, tools ...*tool.Definition) dialogue {
	options := &mockmodel.Options{}
	if script != "" {
		options.Script = Must(mockmodel.ParseScript("rules.yaml", []byte(script)))
	}
	r := &wire.Request{API: api, Model: "m", Stream: stream, Tools: tools}
	return dialogue{r, Serve(mockmodel.New(options)).URL}
}

func (d dialogue) send() (*wire.Reply, *wire.Failure) {
	path, body := d.API.Post(d.Append(nil))
	response := Must(http.Post(d.url+"/"+path, "application/json", bytes.NewReader(body)))
	defer response.Body.Close()
	return d.API.Decode(response.StatusCode, string(Must(io.ReadAll(response.Body))))
}

// next gets a reply, and answers its calls.
func (d dialogue) next() *wire.Reply {
	GinkgoHelper()
	reply, failure := d.send()
	Expect(failure).NotTo(HaveOccurred())
	d.AddTurn(reply)
	for _, call := range reply.Calls {
		if call.Name == searchTools.Name {
			d.Answer(call, `{"tools":["get_weather"]}`)
		} else {
			d.Answer(call, "sunny")
		}
	}
	return reply
}

func (d dialogue) ask(prompt string) *wire.Reply {
	GinkgoHelper()
	d.Say("user", prompt)
	return d.next()
}

// did words a reply: what each search found, in brackets, and then each call, or else the text.
func did(reply *wire.Reply) string {
	var steps []string
	for _, search := range reply.Searches {
		steps = append(steps, fmt.Sprint(search.Found))
	}
	for _, call := range reply.Calls {
		steps = append(steps, call.Name+call.Arguments)
	}
	return strings.TrimSpace(strings.Join(append(steps, reply.Text), " "))
}

var _ = DescribeTableSubtree("the provider's search", func(name string, stream bool) {
	api := apis.Named(name)
	tools := []*tool.Definition{tool.Deferred(clock), tool.Deferred(forecast), api.SearchTool}

	It("comes with the call that it leads to, once for each user message", func() {
		d := talk(api, stream, "", tools...)
		Expect(did(d.ask(aboutLima))).To(Equal(`[get_weather] get_weather{"city":"Lima"}`))
		Expect(did(d.next())).To(Equal("Here is what I found: sunny"))
		Expect(did(d.ask("Sing a song"))).To(HavePrefix("[] None of my tools"))
	})

	It("finds five tools at most, and hides the others from the count of tokens", func() {
		many := []*tool.Definition{api.SearchTool}
		for i := range 40 {
			many = append(many, tool.Deferred(taking(fmt.Sprint("weather_", i), "The weather.", "city")))
		}
		d := talk(api, stream, "", many...)
		reply := d.ask(aboutLima)
		Expect(did(reply)).To(HavePrefix("[weather_0 weather_1 weather_2 weather_3 weather_4] weather_0{"))
		Expect(reply.Usage.Prompt).To(BeNumerically("<", len(d.Append(nil))/4/2))
	})

	It("finds a tool that is forced, and is not used where no call is allowed", func() {
		d := talk(api, stream, "", tools...)
		d.ToolChoice = clock.Name
		Expect(did(d.ask(aboutLima))).To(Equal(`[get_time] get_time{"city":"Lima"}`))
		d.ToolChoice = "none"
		Expect(did(d.ask(aboutLima))).To(HavePrefix("None of my tools"))
	})

	It("finds what a rule says, or else what the rule calls", func() {
		const script = `[{when: a, found: [get_time, absent], text: One}, {when: b, calls: get_weather},
			{when: c, found: [], calls: get_weather}]`
		d := talk(api, stream, strings.ReplaceAll(script, "\t", " "), tools...)
		Expect(did(d.ask("a"))).To(Equal("[get_time] One"))
		Expect(did(d.ask("b"))).To(Equal("[get_weather] get_weather{}"))
		Expect(did(d.ask("c"))).To(Equal("[] get_weather{}"))
	})

	It("is needed where every tool is deferred", func() {
		d := talk(api, stream, "", tool.Deferred(forecast))
		d.Say("user", aboutLima)
		_, failure := d.send()
		Expect(failure).To(MatchError(ContainSubstring("defer")))
	})
},
	Entry(nil, "responses", false), Entry(nil, "responses", true),
	Entry(nil, "anthropic", false), Entry(nil, "anthropic", true),
)

var _ = Describe("a deferred tool", func() {
	It("is not called before it is found", func() {
		d := talk(apis.Named("anthropic"), false, "", clock, tool.Deferred(forecast))
		Expect(d.ask(aboutLima).Calls).To(BeEmpty())
	})

	It("must have its namespace when its call comes back", func() {
		api := apis.Named("responses")
		d := talk(api, false, "", tool.Deferred(forecast), api.SearchTool)
		d.ask(aboutLima)
		d.Items[3] = bytes.Replace(d.Items[3], []byte(`"namespace":"get_weather",`), nil, 1)
		_, failure := d.send()
		Expect(failure).To(MatchError(ContainSubstring("Missing namespace")))
	})

	It("stays found in a stored conversation", func() {
		api := apis.Named("responses")
		d := talk(api, false, "", tool.Deferred(forecast), api.SearchTool)
		d.Params = map[string]json.RawMessage{"store": []byte("true")}
		first := d.ask(aboutLima)
		d.Items = d.Items[len(d.Items)-1:]
		d.Params = map[string]json.RawMessage{"previous_response_id": fmt.Appendf(nil, "%q", first.ID)}
		Expect(did(d.next())).To(Equal("Here is what I found: sunny"))
	})
})

var _ = DescribeTableSubtree("search_tools", func(name string) {
	api := apis.Named(name)
	const search = `search_tools{"query":"` + aboutLima + `"}`

	DescribeTable("comes first, and leaves no trace in the answer", func(choice, script string) {
		d := talk(api, false, script, searchTools, clock)
		d.ToolChoice = choice
		Expect(did(d.ask(aboutLima))).To(Equal(search))
		d.Tools = append(d.Tools, forecast)
		Expect(did(d.next())).To(Equal(`get_weather{"city":"Lima"}`))
		d.ToolChoice = ""
		Expect(did(d.next())).To(Equal("Here is what I found: sunny"))
	},
		Entry("by choice", "", ""),
		Entry("where a call is required", "required", ""),
		Entry("under a script", "", "[{when: weather, calls: [{get_weather: {city: Lima}}]}]"),
	)

	It("is called once for each user message, even where a call is required", func() {
		d := talk(api, true, "", searchTools)
		d.ToolChoice = "required"
		for range 2 {
			Expect(did(d.ask(aboutLima))).To(Equal(search))
			Expect(did(d.next())).To(HavePrefix("None of my tools"))
		}
	})

	It("is not called where another tool fits", func() {
		Expect(did(talk(api, false, "", searchTools, forecast).ask(aboutLima))).To(Equal(`get_weather{"city":"Lima"}`))
	})

	It("is left to a script that names it", func() {
		const script = "[{calls: [{search_tools: {query: rain}}]}, {after: search_tools, text: Done}]"
		d := talk(api, false, script, searchTools)
		Expect(did(d.ask(aboutLima))).To(Equal(`search_tools{"query":"rain"}`))
		Expect(did(d.next())).To(Equal("Done"))
	})
}, Entry(nil, "chat"), Entry(nil, "responses"), Entry(nil, "anthropic"), Entry(nil, "gemini"))
