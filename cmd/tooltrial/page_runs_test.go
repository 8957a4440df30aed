package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// get_weather is written on line 1, search_news on line 6, and book on line 9.
const deskTools = `- name: get_weather
  description: %s
  parameters:
    type: object
    properties: {city: {type: string, description: The city.}}
- name: search_news
  description: Search recent news. <img src=x onerror=alert(1)>
  parameters: {type: object, properties: {query: {type: string}}}
- name: book
  description: Book a table.
  parameters:
    type: object
    properties: {note: {type: string}, guests: {type: integer, enum: [2, 4, 6]}}
`

const (
	vagueWording = "Gets data."
	clearWording = "Current weather in a city."
)

// deskSuite has eight cases that the vague wording loses, on lines 4 to 11, and then one for each way to go wrong.
func deskSuite() string {
	suite := "name: desk\ntools: tools.yaml\ncases:\n"
	for i := range 8 {
		const city = "  - {id: city-%d, tags: [sky], prompt: Weather in town %[1]d, expect: [get_weather]}\n"
		suite += fmt.Sprintf(city, i)
	}
	filler := strings.Repeat("Some background. ", 100)
	return suite + `  - {id: beside, prompt: Just the sky, expect: [get_weather]}
  - {id: twice-wrong, prompt: Rain in Oslo, expect: [{get_weather: {city: Oslo}}]}
  - {id: inside, prompt: Table for four, expect: [{book: {guests: 4}}]}
  - {id: odd, prompt: Table for six, expect: [{book: {guests: 6}}]}
  - {id: long, prompt: "` + filler + `zeppelin ` + filler + `So what is new?", expect: [search_news]}
  - id: chain
    prompt: Sky first
    steps:
      - expect: [get_weather]
      - {user: Now book, expect: [book]}
      - expect: []
  - {id: crowd, prompt: Any headlines, expect: [search_news]}
  - {id: "<img src=x onerror=alert(1)>", prompt: "</script><script>throw 1</script>", expect: []}
`
}

// deskModel charges by the length of the request, so that designs differ in cost.
func deskModel(request string) string {
	usage := fmt.Sprintf(`{"usage":{"prompt_tokens":%d,"completion_tokens":9},`, len(request)/4)
	return usage + strings.TrimPrefix(deskAnswer(request), "{")
}

// deskAnswer goes by the last thing that the user said.
func deskAnswer(request string) string {
	said := gjson.Get(request, `messages.#(role=="user")#.content|@reverse|0`).Str
	weather := `get_weather {"city":"Bergen"}`
	news := `search_news {"query":"sky"}`
	switch {
	case strings.HasPrefix(said, "Weather") && strings.Contains(request, vagueWording):
		return Calls(news)
	case strings.HasPrefix(said, "Weather"), said == "Sky first":
		return Calls(weather)
	case said == "Just the sky", said == "Rain in Oslo":
		return Calls(weather, news)
	case said == "Any headlines":
		return Calls(cmp.Or(distractorIn(request), "search_news") + " {}")
	case said == "Table for four":
		return Calls(`book {"note":"2 guests, at 2","guests":2}`)
	case said == "Table for six":
		return Calls(`book {"guests":5}`)
	}
	return Says("<script>throw 2</script>")
}

// distractorIn names a tool on offer that is not the desk's, if there is one.
func distractorIn(request string) string {
	for _, name := range gjson.Get(request, "tools.#.function.name").Array() {
		if !slices.Contains([]string{"get_weather", "search_news", "book"}, name.Str) {
			return name.Str
		}
	}
	return ""
}

// onServers moves a run's tools from their file to two servers.
var onServers = strings.NewReplacer(
	`"file":"tools.yaml","line":1`, `"server":"sky"`,
	`"file":"tools.yaml","line":6`, `"server":"town"`,
	`"file":"tools.yaml","line":9`, `"server":"town"`)

// writeReports runs the desk suite in the ways that the page has to show.
func writeReports(folder string) {
	write := func(name, text string) {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	server := Serve(Answering(deskModel))
	// The lines of one call run side by side.
	try := func(lines ...string) {
		var sessions []*gexec.Session
		for _, line := range lines {
			if strings.HasPrefix(line, "run") || strings.HasPrefix(line, "sweep") {
				line += " desk.yaml --model m --base-url " + server.URL
			}
			sessions = append(sessions, start(folder, strings.Fields("tooltrial "+line)...))
		}
		for i, session := range sessions {
			Expect(session.Wait(patience).ExitCode()).To(BeNumerically("<", 2), lines[i])
		}
	}
	write("desk.yaml", deskSuite())
	write("clear.yaml", fmt.Sprintf(deskTools, clearWording))
	write("tools.yaml", fmt.Sprintf(deskTools, clearWording))
	try("run --out clear.jsonl")
	write("tools.yaml", fmt.Sprintf(deskTools, vagueWording))
	try(
		"run --out vague.jsonl --baseline clear.jsonl --report worse.html",
		"run --repeat auto --margin 0.3 --baseline clear.jsonl --retrieve bm25:1 --report auto.html",
		"run --variant clear=clear.yaml --retrieve bm25:1 --report designs.html",
		"sweep --counts 3,6 --report sweep.html",
		"sweep --counts 3,4,5,6,7,8,9,10,11,12 --variant clear=clear.yaml --case inside --report wide.html",
	)
	write("servers.jsonl", onServers.Replace(string(Must(os.ReadFile(filepath.Join(folder, "vague.jsonl"))))))
	try("compare vague.jsonl clear.jsonl --report better.html", "report servers.jsonl --report servers.html")
}
