package vet_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/author/vet"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "vet")
}

var described = &tool.Definition{Name: "f", Parameters: []byte(`{"type":"object","properties":{` +
	`"unit":{"enum":["celsius","fahrenheit"]},"limit":{"type":"integer","default":20}}}`)}

// A row wants stated, implied, absent, or the looser matcher.
var _ = DescribeTable("a value", func(prompt, name, value, want string) {
	argument := suitewriter.Argument{Name: name, Value: jsonx.MustParse(value), Optional: true}
	argument.Schema, _ = tool.SchemaOf(described).Node.Property(name)
	found := vet.Read(prompt).Find(argument)
	names := map[vet.Evidence]string{vet.Absent: "absent", vet.Stated: "stated", vet.Implied: "implied"}
	if found.Evidence == vet.Loose {
		Expect(found.Matcher.String()).To(Equal(want))
	} else {
		Expect(names[found.Evidence]).To(Equal(want))
	}
},
	func(prompt, _, value, want string) string { return fmt.Sprintf("%s in %q is %s", value, prompt, want) },
	Entry(nil, "Weather in Paris?", "city", `"Paris"`, "stated"),
	Entry(nil, "Weather in Paris?", "city", `"Lyon"`, "absent"),
	Entry(nil, "Weather in Zürich?", "city", `"Lyon"`, "absent"),
	Entry(nil, "weather in paris", "city", `"Paris"`, `{"$text":"Paris"}`),
	Entry(nil, "Weather in Paris?", "city", `"Paris, France"`, `{"$contains":"Paris"}`),
	Entry(nil, "Open Chrome", "city", `"Rome"`, "absent"),
	Entry(nil, "Is P-77 in stock?", "id", `"P-7"`, "absent"),
	Entry(nil, "Is P7 in stock?", "id", `"P-7"`, "implied"),
	Entry(nil, "Is it in stock?", "id", `"SKU"`, "implied"),
	Entry(nil, "Show main.go in src", "path", `"src/main.go"`, `{"$contains":"main.go"}`),
	Entry(nil, "Show my notes", "path", `"/etc/hosts"`, "absent"),
	Entry(nil, "Go to example.com", "url", `"https://example.com/"`, `{"$contains":"example.com"}`),
	Entry(nil, "Convert it to yen", "to", `"JPY"`, "implied"),

	Entry(nil, "北京今天天气怎么样？", "city", `"北京"`, "stated"),
	Entry(nil, "北京今天天气怎么样？", "city", `"上海"`, "absent"),
	Entry(nil, "北京今天天气怎么样？", "city", `"Beijing"`, "implied"),
	Entry(nil, "서울의 날씨", "city", `"서울"`, "stated"),
	Entry(nil, "Que tiempo hace en Londres", "city", `"London"`, "implied"),
	Entry(nil, "Wie ist der Stand von A-1?", "id", `"A-2"`, "absent"),

	Entry(nil, "Find me some sneakers for running", "query", `"running shoes"`, `{"$any":true}`),
	Entry(nil, "Find me something", "query", `"blue kettle"`, "absent"),
	Entry(nil, "Tell Ana I'm late", "body", `"I will be delayed."`, `{"$any":true}`),

	Entry(nil, "In fahrenheit", "unit", `"fahrenheit"`, "stated"),
	Entry(nil, "The way Americans say it", "unit", `"fahrenheit"`, "implied"),
	Entry(nil, "Do a dry run", "dryRun", `true`, "stated"),
	Entry(nil, "Only show what would change", "dryRun", `true`, "implied"),
	Entry(nil, "Do it", "dryRun", `false`, `{"$optional":false}`),
	Entry(nil, "List them", "limit", `20`, "stated"),
	Entry(nil, "List them", "limit", `25`, "absent"),

	Entry(nil, "Order 12", "n", `2`, "absent"),
	Entry(nil, "Order twenty-five", "n", `25`, "stated"),
	Entry(nil, "two thousand three hundred and five", "n", `2305`, "stated"),
	Entry(nil, "Order a dozen", "n", `12`, "stated"),
	Entry(nil, "Order a kettle", "n", `1`, "implied"),
	Entry(nil, "Order three kettles", "n", `1`, "absent"),
	Entry(nil, "Pay $1,250.50.", "n", `1250.5`, "stated"),
	Entry(nil, "Zahle 1.250,50", "n", `1250.5`, "stated"),
	Entry(nil, "Wait two hours", "n", `120`, "implied"),
	Entry(nil, "Order two kettles", "n", `120`, "absent"),
	Entry(nil, "买二十五个", "n", `25`, "stated"),
	Entry(nil, "买三个", "n", `7`, "absent"),
	Entry(nil, "Ich brauche drei Stück", "n", `3`, "implied"),
	Entry(nil, "Order 9007199254740993", "n", `9007199254740992`, "absent"),

	Entry(nil, "On 3 March 2031", "day", `"2031-03-03"`, "stated"),
	Entry(nil, "On 3 March 2031", "day", `"2031-03-04"`, "absent"),
	Entry(nil, "On 3 March 2031", "day", `"2030-03-03"`, "absent"),
	Entry(nil, "On Friday 4 March 2031", "day", `"2031-05-20"`, "absent"),
	Entry(nil, "On March 3rd", "day", `"2031-03-03"`, `{"$contains":"-03-03"}`),
	Entry(nil, "2031年3月5日", "day", `"2031-03-05"`, "stated"),
	Entry(nil, "Tomorrow", "day", `"2031-03-03"`, `{"$any":true}`),
	Entry(nil, "Book a room", "day", `"2031-03-03"`, "absent"),
	Entry(nil, "May 6, 2031 at 3pm", "at", `"2031-05-06T15:00:00Z"`, `{"$contains":"2031-05-06T15:00"}`),
	Entry(nil, "At 3:30 pm", "at", `"15:30"`, "stated"),
	Entry(nil, "At 3:30 pm", "at", `"16:30"`, "absent"),
)

var _ = DescribeTable("a prompt names its tool", func(name, prompt string, want bool) {
	Expect(vet.Read(prompt).Names(&tool.Definition{Name: name})).To(Equal(want))
},
	Entry("by its identifier", "get_weather", "Use GET_WEATHER for Paris", true),
	Entry("without its server", "files__read_file", "read_file a.txt", true),
	Entry("as a tool", "search", "Use the search tool on kettles", true),
	Entry("not in plain words", "get_weather", "Get weather for Paris", false),
	Entry("not by a name that is a verb", "search", "Search for kettles", false),
)

var _ = DescribeTable("a prompt echoes", func(description, prompt string, want bool) {
	Expect(vet.Read(prompt).Echoes(&tool.Definition{Description: description})).To(Equal(want))
},
	Entry("a first sentence", "Gets the weather in a city. Cached.", "Please get weather in a city: Paris", true),
	Entry("a later stretch", "Reads. Use it when you need to examine one single file.",
		"I need to examine one single file, a.txt", true),
	Entry("in another order", "List open pull requests of a repository by author.",
		"By author: repository pull requests, open, list", true),
	Entry("in Chinese", "查询指定城市的天气。", "请查询指定城市的天气：北京", true),
	Entry("not by its subject alone", "Get the weather in a city.", "Get the weather in Paris", false),
	Entry("not where there is no description", "", "?", false),
)

var _ = DescribeTable("a prompt repeats another", func(earlier, prompt, label, value string, want bool) {
	var seen vet.Seen
	seen.Add(earlier, "weather")
	_, found := seen.Twin(prompt, label, []string{value})
	Expect(found).To(Equal(want))
},
	Entry("but for politeness, whatever its label",
		"What's the weather in Paris?", "what is the weather in PARIS, please", "other", "", true),
	Entry("but for a word", "Tell me the weather in Paris today", "Tell me the Paris weather right now today",
		"weather", "Paris", true),
	Entry("in Chinese", "北京今天天气怎么样？", "请问北京今天天气怎么样", "weather", "北京", true),
	Entry("not with another value", "Tell me the full weekend weather forecast for sunny Paris",
		"Tell me the full weekend weather forecast for sunny Rome", "weather", "Rome", false),
	Entry("not as its opposite", "Turn the big kitchen ceiling light switch on",
		"Turn the big kitchen ceiling light switch off", "weather", "", false),
	Entry("not in other words", "Weather in Paris?", "Do I need an umbrella in Paris?", "weather", "Paris", false),
)

func BenchmarkSeen(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var seen vet.Seen
				for i := range count {
					prompt := fmt.Sprintf("Tell me the weather forecast for district %d", i)
					seen.Twin(prompt, "", nil)
					seen.Add(prompt, "")
				}
			}
		})
	}
}
