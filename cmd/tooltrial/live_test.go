package main

import (
	"os"
	"os/exec"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

const liveSuite = `
system: You help travellers. Use the tools.
tools:
  - name: get_weather
    description: Gets the weather in a city.
    parameters: {type: object, properties: {city: {type: string, description: The city.}}, required: [city]}
cases:
  - id: single
    prompt: What is the weather in Lima?
    expect: [get_weather: {city: Lima}]
  - id: parallel
    prompt: What is the weather in Lima and in Quito?
    expect: [get_weather: {city: Lima}, get_weather: {city: Quito}]
  - id: chain
    prompt: What is the weather in Lima?
    results: {get_weather: sunny}
    steps:
      - expect: [get_weather: {city: Lima}]
      - reply: {$contains: sunny}
`

// meet runs each kind of request against a model. It returns how the drafting ended.
func meet(environment []string, flags ...string) string {
	folder := folderWith(map[string]string{"live.yaml": liveSuite})
	do := func(line string) string {
		command := exec.Command("tooltrial", append(strings.Fields(line), flags...)...)
		command.Dir = folder
		command.Env = environment
		return ended(Must(gexec.Start(command, GinkgoWriter, GinkgoWriter)).Wait(20 * time.Minute))
	}
	Expect(do("run live.yaml")).To(exitsWith(0, "3 of 3"))
	Expect(do("run live.yaml --stream")).To(exitsWith(0, "3 of 3"))
	return do("init live.yaml --cases 2 --out drafted.yaml")
}

// given is the environment before the specs take the keys out of it.
var given = os.Environ()

var _ = Describe("a call, a parallel call, a chain, a stream and a drafted case", func() {
	DescribeTable("work with the mock as", func(api, model string) {
		address := Serve(mockmodel.New(nil)).URL
		Expect(meet(os.Environ(), "--api", api, "--model", model, "--base-url", address)).To(exitsWith(0, "2 kept"))
	},
		Entry(nil, "chat", "local"), Entry(nil, "responses", "gpt-6-luna"),
		Entry(nil, "anthropic", "claude-sonnet-5-6"), Entry(nil, "gemini", "gemini-3-pro"),
	)

	It("work with a real model", func() {
		// Whether a draft is good enough to keep depends on the model, and not on the request.
		Expect(meet(given, strings.Fields(optIn("TOOLTRIAL_LIVE"))...)).
			To(And(MatchRegexp(`^[03]: (?s).*[1-9]\d* drafted`), Not(ContainSubstring("status 4"))))
	})
})
