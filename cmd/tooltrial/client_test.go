package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// standInClient is an MCP client on Chat Completions: client LOG MODE SERVER=URL. It drops defaults, cuts
// descriptions at 40 characters and adds a parameter. With the mode "search" it hides the tools until look_up finds
// them, and with "blind" it offers none of them.
func standInClient() {
	log, mode := os.Args[1], os.Args[2]
	server, address, _ := strings.Cut(os.Args[3], "=")
	prompt, _ := io.ReadAll(os.Stdin)
	folder, _ := os.Getwd()
	note(filepath.Join(log, "launches"), folder+" "+strings.Join(os.Environ(), " "))
	ctx := context.Background()
	client := sdk.NewClient(&sdk.Implementation{Name: "stand-in", Version: "4.2"}, nil)
	session := orDie(client.Connect(ctx, &sdk.StreamableClientTransport{Endpoint: address}, nil))
	tools := []string{chatTool("shell", "Runs a command.", `{"type":"object"}`)}
	hidden := map[string]string{}
	for _, t := range orDie(session.ListTools(ctx, nil)).Tools {
		schema := t.InputSchema.(map[string]any)
		properties := schema["properties"].(map[string]any)
		for _, property := range properties {
			delete(property.(map[string]any), "default")
		}
		properties["in_turn"] = map[string]any{"type": "boolean"}
		text := chatTool(server+"--"+t.Name, t.Description[:min(len(t.Description), 40)],
			string(orDie(json.Marshal(schema))))
		if mode == "all" {
			tools = append(tools, text)
		} else if mode == "search" {
			hidden[server+"--"+t.Name] = text
		}
	}
	system := "You are in " + folder + ". " + strings.Repeat("Be brief. ", 50) + "END."
	if mode == "search" {
		tools = append(tools, chatTool("look_up", "Finds tools.", `{"type":"object"}`))
		system += " " + strings.Join(slices.Sorted(maps.Keys(hidden)), " ")
	}
	messages := fmt.Sprintf(`{"role":"system","content":%q},{"role":"user","content":%q}`, system, prompt)
	for {
		body := fmt.Sprintf(`{"model":"m","messages":[%s],"tools":[%s],"user":"device-%d"}`,
			messages, strings.Join(tools, ","), os.Getpid())
		response := orDie(http.Post(os.Getenv("URL")+"/v1/chat/completions", "application/json",
			strings.NewReader(body)))
		message := gjson.GetBytes(orDie(io.ReadAll(response.Body)), "choices.0.message")
		_ = response.Body.Close()
		if !message.Get("tool_calls.0").Exists() {
			return
		}
		messages += "," + message.Raw
		for _, call := range message.Get("tool_calls").Array() {
			name, arguments := call.Get("function.name").Str, call.Get("function.arguments").Str
			note(filepath.Join(log, "ran"), name)
			result := "loaded"
			for each, text := range hidden {
				if name == "look_up" && strings.Contains(gjson.Get(arguments, "query").Str, each) {
					tools = append(tools, text)
				}
			}
			if own, isServers := strings.CutPrefix(name, server+"--"); isServers {
				called := orDie(session.CallTool(ctx,
					&sdk.CallToolParams{Name: own, Arguments: json.RawMessage(arguments)}))
				result = "<result>" + called.Content[0].(*sdk.TextContent).Text
			}
			messages += fmt.Sprintf(`,{"role":"tool","tool_call_id":%s,"content":%q}`, call.Get("id").Raw, result)
		}
	}
}

// orDie is Must outside a spec.
func orDie[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func chatTool(name, description, schema string) string {
	return fmt.Sprintf(`{"type":"function","function":{"name":%q,"description":%q,"parameters":%s}}`, name, description,
		schema)
}

var _ = Describe("an MCP client under test", func() {
	var s *stall
	BeforeEach(func() {
		s = &stall{folder: folderWith(map[string]string{"shop.json": shopTools, "s.yaml": shopSuite})}
		recipes := "clients:\n"
		for _, mode := range []string{"all", "search", "blind"} {
			recipes += fmt.Sprintf(`  %s:
    command: [client, %q, %[1]s, "{servers}"]
    env: {URL: "{url}", GORACE: atexit_sleep_ms=0}
    each_server: {servers: "{server}={mcp}"}
    tool_name: "{server}--{tool}"
    search: {tool: look_up, for_all: '{"query": "{names}"}'}
`, mode, s.folder)
		}
		recipes += `  absent: {command: [nowhere], install: npm i x, each_server: {a: b}, tool_name: "{tool}"}`
		s.write("tooltrial.yaml", recipes)
		// The model searches for what it lacks, and calls what the prompt's first word and the last result lead to.
		s.model = Serve(Answering(func(request string) string {
			prompt := gjson.Get(request, `messages.#(role=="user")#.content|@reverse|0`).Str
			call := `shop--get_weather {"city":"Paris","in_turn":true}`
			switch {
			case strings.Contains(prompt, "Rome") && !strings.Contains(request, `"name":"shell","arguments"`):
				return Calls(`shell {}`)
			case strings.Contains(prompt, "Zzyzx") && strings.Contains(request, "loaded"),
				strings.Contains(prompt, "Hello"),
				strings.Contains(request, `"description":"Gone`):
				return Says("I cannot.")
			case strings.Contains(prompt, "Zzyzx"):
				return Calls(`look_up {"query":"nothing"}`)
			case strings.Contains(request, "<result>A-17"):
				call = `shop--refund_order {"order":"A-17"}`
			case strings.Contains(prompt, "refund"):
				call = `shop--find_order {"email":"a@example.com"}`
			}
			if name, _, _ := strings.Cut(call, " "); !strings.Contains(gjson.Get(request, "tools").Raw, name) {
				return Calls(`look_up {"query":"` + name + `"}`)
			}
			return Calls(call)
		}))
	})

	It("has calls judged in the suite's names, and its search followed, and runs no tool of its own", func() {
		GinkgoT().Setenv("MY_LOGIN", "private")
		Expect(s.ask("run s.yaml --client search --record r.jsonl --out o.jsonl")).
			To(exitsWith(1, "made by search 4.2"))
		want := map[string]string{
			"right": "pass", "wrong": "fail wrong_argument", "shell": "fail not_retrieved",
			"miss":  "fail not_retrieved",
			"chain": "pass",
		}
		Expect(outcomes(s.read("o.jsonl"))).To(Equal(want))
		Expect(gjson.Get(s.read("o.jsonl"), `..#(case=="chain").searches.#.found.0`).Raw).
			To(Equal(`["find_order","refund_order"]`))
		Expect(s.lines("ran")).To(HaveEach(BeElementOf("look_up", "shop--find_order")))
		for _, launch := range s.lines("launches") {
			Expect(launch).NotTo(Or(ContainSubstring("private"), ContainSubstring("HOME="+os.Getenv("HOME")+" ")))
			Expect(strings.Fields(launch)[0]).NotTo(BeADirectory())
		}
		recording := s.read("r.jsonl")
		Expect(strings.Count(recording, "END.")).To(Equal(1))
		Expect(recording).NotTo(MatchRegexp(`device-|tooltrial\d`))
		Expect(s.do("run s.yaml --replay r.jsonl --out again.jsonl")).To(HavePrefix("1: "))
		Expect(outcomes(s.read("again.jsonl"))).To(Equal(want))
		Expect(s.lines("launches")).To(BeEmpty())
		s.write("shop.json", strings.Replace(shopTools, "Refund an", "Pay back an", 1))
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(3, "lacks the client's request"))
	})

	It("is launched once for a list of tools, and is compared with another in one command", func() {
		said := s.ask("run s.yaml --case right --case wrong --case shell --repeat 3 --client all --out o.jsonl")
		Expect(said).To(exitsWith(1, "client:shell was called in place of get_weather"))
		Expect(s.lines("launches")).To(HaveLen(1))
		Expect(s.lines("ran")).To(BeEmpty())
		Expect(s.ask("sweep s.yaml --case right --counts 1,30 --client all,search --min-pass 1")).
			To(exitsWith(0, `(?s)all=m.*search=m`))
		Expect(s.model.Requests()).To(ContainElement(Satisfy(func(r string) bool {
			return gjson.Get(r,
				"tools.#").Int() == 31
		})))
	})

	It("serves explain and audit too", func() {
		Expect(s.ask("explain s.yaml --case right --client all --record r.jsonl")).To(exitsWith(0, "1 pass"))
		Expect(s.do("explain s.yaml --replay r.jsonl")).To(exitsWith(0, "1 pass"))
		Expect(s.do("audit shop.json --client all --model mock")).To(exitsWith(0, "all=mock .* passed"))
	})

	It("goes on alone past an ignored call of its own tool and a further message, and still searches", func() {
		s.write("s.yaml", `{tools: shop.json, cases: [
  {id: free, prompt: Rome, ignore: "client:shell", expect: [get_weather]},
  {id: turns, prompt: Hello, steps: [{expect: []}, {user: Weather?, expect: [get_weather]}]}]}`)
		Expect(s.ask("run s.yaml --client search")).To(exitsWith(0, "PASS: 2 of 2"))
		Expect(s.lines("ran")).To(HaveEach("look_up"))
		Expect(s.model.Requests()).To(ContainElement(MatchRegexp(`Hello.*I cannot.*Weather\?.*look_up.*loaded`)))
	})

	It("gates an edit against git, and follows a design", func() {
		s.write("s.yaml", `{tools: shop.json, cases: [{prompt: Paris, expect: [get_weather]}]}`)
		s.write("d.yaml", "design: {remove: [find_order]}")
		Expect(s.ask("run s.yaml --client all --variant d=d.yaml")).To(exitsWith(0, "PASS: 2 of 2"))
		Expect(s.model.Requests()).To(ContainElement(Not(ContainSubstring("find_order"))))
		repository := newClone(map[string]string{"s.yaml": s.read("s.yaml"), "shop.json": shopTools,
			"tooltrial.yaml": s.read("tooltrial.yaml")})
		repository.commit()
		s.folder = string(repository)
		s.write("shop.json", strings.Replace(shopTools, "Get the weather", "Gone", 1))
		Expect(s.ask("run s.yaml --client all --against HEAD")).To(exitsWith(1, "definition of get_weather changed"))
	})

	It("is an error where the tools do not arrive, and says how to install it", func() {
		Expect(s.ask("run s.yaml --client blind")).
			To(exitsWith(3, "did not give the model the tools of the server shop"))
		Expect(s.model.Requests()).To(BeEmpty())
		Expect(s.do("lint shop.json --client absent")).To(exitsWith(2, "install it with: npm i x"))
		Expect(s.do("lint shop.json --client cursor")).To(exitsWith(2, "there are absent, all, blind, claude-code"))
	})

	It("has its losses reported by lint, and none where there are none", func() {
		Expect(s.do("lint shop.json --client all,search --fail-on warning")).To(exitsWith(0, "only the tools' names"))
		s.write("shop.json", strings.NewReplacer("Refund an order.",
			"Refund an order, in whole and to the card that paid it.",
			`"The city"`, `"The city","default":"Oslo"`, `"Its number"`,
			`"Its number; 0 is the last","default":"0"`).Replace(shopTools))
		said := s.do("lint shop.json --client all,search --fail-on warning")
		Expect(said).To(exitsWith(1, `shop.json:3:\d+: warning: get_weather \S+: search drops default: "Oslo"`))
		Expect(said).To(And(ContainSubstring("all cuts the description after 40 of 55"),
			ContainSubstring("info: refund_order"), MatchRegexp(`get_weather +default dropped +default dropped`)))
		Expect(s.do("tools shop.json --client search")).To(exitsWith(0, `"name": "shop--refund_order"`))
	})
})

var _ = Describe("the traffic of an MCP client", func() {
	const reply = `{"id":"resp_1","output":[{"type":"message","role":"assistant",` +
		`"content":[{"type":"output_text","text":"Hi"}]}]}`

	imported := func(request, response string) (*stall, string) {
		s := &stall{folder: folderWith(map[string]string{
			"log.jsonl": `{"request":` + request + `,"response":` + response + `}`})}
		return s, s.do("import log.jsonl --out s.yaml")
	}

	It("keeps the tools that stand in the conversation", func() {
		s, said := imported(`{"model":"m","input":[{"type":"additional_tools","role":"developer","tools":`+
			`[{"type":"custom","name":"exec"}]},{"role":"user","content":"Hi"}]}`, reply)
		Expect(said).To(exitsWith(0, "loads tools as it goes"))
		Expect(s.do("tools s.yaml")).To(ContainSubstring(`"exec"`))
	})

	It("offers the tools that a search had loaded, and no others", func() {
		s, _ := imported(`{"model":"m","max_tokens":9,"messages":[{"role":"user","content":"Hi"},`+
			`{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"ToolSearch","input":{}}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a",`+
			`"content":[{"type":"tool_reference","tool_name":"found"}]}]}],`+
			`"tools":[{"name":"ToolSearch","input_schema":{}},`+
			`{"name":"found","input_schema":{},"defer_loading":true},`+
			`{"name":"hidden","input_schema":{},"defer_loading":true}]}`,
			`{"id":"msg_1","type":"message","role":"assistant","content":[{"type":"text","text":"Hi"}],`+
				`"stop_reason":"end_turn","usage":{"input_tokens":1,"output_tokens":1}}`)
		Expect(Read(filepath.Join(s.folder, "s.yaml"))).To(And(ContainSubstring("Loaded the tools found"),
			ContainSubstring("name: found"), Not(ContainSubstring("hidden")), Not(ContainSubstring("defer"))))
	})

	It("is refused by import where the reply is a search for the client to run", func() {
		_, said := imported(`{"model":"m","input":"Hi","tools":[{"type":"tool_search","execution":"client"}]}`,
			`{"id":"resp_1","output":[{"type":"tool_search_call","execution":"client","call_id":"a","arguments":{}}]}`)
		Expect(said).To(exitsWith(2, "search for tools.*--client"))
	})

	It("replays through the proxy under new ids, and is stored without them", func() {
		s := &stall{folder: GinkgoT().TempDir(), model: Serve(Answering(func(string) string { return reply }))}
		post := func(address, id string) int {
			body := strings.ReplaceAll(`{"model":"m","prompt_cache_key":"ID","client_metadata":{"device":"ID"},`+
				`"input":[{"type":"message","id":"msg_ID","role":"user","content":"Hi"},`+
				`{"type":"function_call_output","id":"fco_ID","call_id":"c",`+
				`"output":[{"type":"input_text","text":"Wall time: 0.ID seconds"}]}]}`, "ID", id)
			response := Must(http.Post(address+"/responses", "application/json", strings.NewReader(body)))
			Expect(response.Body.Close()).To(Succeed())
			return response.StatusCode
		}
		recorder, address := listening(s.folder, "proxy", "--upstream", s.model.URL, "--record", "r.jsonl")
		Expect(post(address, "71717")).To(Equal(http.StatusOK))
		recorder.Interrupt().Wait(patience)
		Expect(s.model.Requests()).To(ConsistOf(ContainSubstring("msg_71717")))
		Expect(s.read("r.jsonl")).NotTo(ContainSubstring("71717"))
		_, address = listening(s.folder, "proxy", "--replay", "r.jsonl")
		Expect(post(address, "82828")).To(Equal(http.StatusOK))
	})
})
