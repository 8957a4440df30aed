package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"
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
		suite += fmt.Sprintf("  - {id: city-%d, tags: [sky], prompt: Weather in town %[1]d, expect: [get_weather]}\n", i)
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
	case said == "Table for four":
		return Calls(`book {"note":"2 guests, at 2","guests":2}`)
	case said == "Table for six":
		return Calls(`book {"guests":5}`)
	}
	return Says("<script>throw 2</script>")
}

// writeReports runs the desk suite in the ways that the page has to show.
func writeReports(folder string) {
	write := func(name, text string) {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	server := Serve(Answering(deskModel))
	try := func(line string) {
		words := strings.Fields(line)
		if words[0] != "compare" {
			words = append(words, "desk.yaml", "--model", "m", "--base-url", server.URL)
		}
		Expect(tooltrial(folder, words...).ExitCode()).To(BeNumerically("<", 2), line)
	}
	write("desk.yaml", deskSuite())
	write("clear.yaml", fmt.Sprintf(deskTools, clearWording))
	write("tools.yaml", fmt.Sprintf(deskTools, clearWording))
	try("run --out clear.jsonl")
	write("tools.yaml", fmt.Sprintf(deskTools, vagueWording))
	try("run --out vague.jsonl --baseline clear.jsonl --report worse.html")
	try("compare vague.jsonl clear.jsonl --report better.html")
	try("sweep --counts 3,6 --report sweep.html")
	try("run --variant clear=clear.yaml --retrieve bm25:1 --report designs.html")
	try("sweep --counts 3,4,5,6,7,8,9,10,11,12 --variant clear=clear.yaml --case inside --report wide.html")
}
