package lint_test

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/lint"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

func check(options lint.Options, paths ...string) *lint.Result {
	GinkgoHelper()
	var input lint.Input
	Expect(input.Read(paths, nil)).To(Succeed())
	return Must(lint.Check(&input, options))
}

// rules returns the rules that a tool file breaks, besides the one that nearly all do.
func rules(text string, targets ...string) (found []string) {
	options := lint.Options{Targets: targets, Disabled: []string{"strict-unused"}}
	for _, finding := range check(options, Write("tools.yaml", text)).Findings {
		Expect(lint.Rules).To(HaveKey(finding.Rule))
		Expect(finding.Fix).NotTo(BeEmpty())
		found = append(found, finding.Rule)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func taking(properties string, more ...string) string {
	return `[{name: book, description: Reserve a table., parameters: {type: object, properties: {` +
		properties + `}` + strings.Join(more, "") + `}}]`
}

func strict(properties string) string {
	closed := taking("a: {description: A., "+properties+"}", ", required: [a], additionalProperties: false")
	return strings.Replace(closed, "name:", "strict: true, name:", 1)
}

var _ = DescribeTable("lint finds", func(text string, want ...string) { Expect(rules(text)).To(ConsistOf(want)) },
	Entry("nothing in a sound tool",
		taking(`city: {type: string, description: "The owner (user or team), e.g. Rome or Oslo."}`)),
	Entry("nothing in a sound strict tool", strict(`type: string`)),
	Entry("a bad name", `[{name: a.b, description: Reserve.}]`, "name"),
	Entry("a name twice", `[{name: a, description: Reserve.}, {name: a, description: Cancel.}]`, "duplicate-name"),
	Entry("an invalid schema", taking(`a: {type: text, description: A.}`), "invalid-schema"),
	Entry("a dangling reference", taking(`a: {$ref: "#/$defs/a", description: A.}`), "dangling-ref"),
	Entry("an array without items", taking(`a: {type: array, description: A.}`), "array-items"),
	Entry("an unknown required name", taking(``, ", required: [a]"), "required-unknown"),
	Entry("an open strict object", strict(`type: object, properties: {b: {type: string, description: B.}}`),
		"strict-additional-properties", "strict-required"),
	Entry("a keyword that strict mode lacks", strict(`type: string, not: {type: string, const: a}`), "strict-keyword"),
	Entry("no description", `[{name: a, description: " "}]`, "tool-description"),
	Entry("no description of a parameter", taking(`a: {type: string}`), "parameter-description"),
	Entry("choices in prose", taking(`seat: {type: string, description: "One of window, aisle or bar."}`),
		"enum-in-prose"),
	Entry("a pair of choices in prose", taking(`unit: {type: string, description: Celsius or Fahrenheit}`),
		"enum-in-prose"),
	Entry("choices in Chinese", taking(`seat: {type: string, description: "可选值：靠窗、过道"}`), "enum-in-prose"),
	Entry("a date with no format", taking(`start_date: {type: string, description: The day.}`), "date-format"),
	Entry("a quantity with no unit", taking(`timeout: {type: number, description: How long.}`), "unit"),
	Entry("opposed booleans",
		taking(`on: {type: boolean, description: A.}, off: {type: boolean, description: B.}`), "opposed-booleans"),
	Entry("mixed styles",
		taking(`first_name: {type: string, description: A.}, lastName: {type: string, description: B.}`),
		"naming-style"),
	Entry("a long description", `[{name: a, description: `+strings.Repeat("word ", 300)+`}]`, "oversized"),
	Entry("no confirmation", `[{name: delete_user, description: Remove an account.}]`, "destructive"),
	Entry("a deprecated tool", `[{name: a, description: "Read a file. DEPRECATED: use b."}]`, "deprecated"),
	Entry("one that says so in a sentence", `[{name: a, description: This tool is deprecated.}]`, "deprecated"),
	Entry("nothing where something else is deprecated",
		`[{name: a, description: Check if packages are deprecated. Deprecated versions come last.}]`),
	Entry("a key as a parameter", taking(`api_key: {type: string, description: The key.}`), "known-parameter"),
	Entry("look-alikes",
		`[{name: get_weather, description: Get the weather in a city.}, `+
			`{name: fetch_current_weather, description: Fetch the current weather for a city.}]`, "look-alike"),
	Entry("look-alikes in Chinese",
		`[{name: cha_tianqi, description: 查询指定城市的天气情况}, {name: huo_qixiang, description: 获取指定城市的天气信息}]`, "look-alike"),
	Entry("no likeness where one says when to use the other",
		`[{name: get_user, description: Get a user.}, `+
			`{name: fetch_user, description: "Like get_user, from the archive."}]`),
	Entry("a twin with a prefix",
		`[{name: click, description: Clicks the element}, {name: browser_click, description: Perform a click}]`,
		"look-alike"),
	Entry("no twin where the prefix is a verb",
		`[{name: order, description: Buy goods.}, {name: track_order, description: Track a parcel.}]`),
	Entry("twins in Chinese, in another order",
		`[{name: tq, description: 根据城市名称查询实时天气}, {name: qx, description: 获取某个地区的气象状况}]`,
		"look-alike"),
	Entry("no twins in Chinese that share only an argument",
		`[{name: tq, description: 查询指定城市的天气}, {name: rk, description: 查询指定城市的人口}]`),
	Entry("no likeness in different actions",
		`[{name: create_issue, description: Create an issue in a repository.}, `+
			`{name: list_issues, description: List the issues in a repository.}]`),
	Entry("nothing that a tool has turned off", `[{name: a, x-lint-off: tool-description}]`),
)

var _ = Describe("lint", func() {
	It("adds a provider's rules only when asked", func() {
		text := taking(`"a b": {type: string, description: A.}`)
		Expect(rules(text)).To(BeEmpty())
		Expect(rules(text, "anthropic", "gemini")).To(ConsistOf("anthropic-property", "gemini-property"))
	})

	It("points at the line of the fault", func() {
		path := Write("tools.yaml",
			"- name: a\n  description: Reserve.\n  parameters:\n"+
				"    type: object\n    properties:\n      b:\n        type: array\n")
		Expect(check(lint.Options{}, path).Findings).
			To(ContainElement(And(HaveField("Rule", "array-items"), HaveField("Line", int32(6)),
				HaveField("Path", "/parameters/properties/b"))))
	})

	It("reads response_schema", func() {
		path := Write("s.yaml", "tools: [{name: a}]\ncases:\n- prompt: p\n"+
			"  response_schema: {strict: true, schema: {type: object, properties: {x: {type: string}}}}")
		Expect(check(lint.Options{}, path).Findings).To(ContainElement(And(HaveField("Rule", "strict-required"),
			HaveField("Severity", lint.Error), HaveField("Path", "/response_schema"), HaveField("Line", int32(3)))))
	})

	It("says what a suite leaves untested", func() {
		path := Write("s.yaml",
			"tools: [{name: a, parameters: {type: object, properties: {x: {enum: [1, 2]}, y: {}}}}, {name: b}]\n"+
				"cases: [{prompt: p, expect: [{a: {x: 1}}]}]")
		Expect(check(lint.Options{}, path).Findings).To(ContainElements(
			And(HaveField("Rule", "uncovered-value"), HaveField("Message", HaveSuffix("x to be 2"))),
			HaveField("Rule", "uncovered-parameter"),
			And(HaveField("Rule", "uncovered-tool"), HaveField("Tool", "b")),
			HaveField("Rule", "no-no-call-case"), HaveField("Rule", "no-parallel-case"),
		))
	})

	It("finds in a run the tools that always go together", func(ctx SpecContext) {
		model := harness.Model{Name: "m", Handler: InTurn(Calls("a {}"), Calls("b {}"), Calls("a {}"), Calls("b {}"))}
		suite := Suite("tools: [{name: a}, {name: b}]\n" +
			"cases: [{prompt: p, steps: [{expect: [a]}, {expect: [b]}]}]")
		var file bytes.Buffer
		options := &harness.Options{Models: []harness.Model{model}, Repeat: 2, Concurrency: 1}
		Expect(Must(harness.Run(ctx, options, suite)).Send(runfile.Writer(&file))).To(Succeed())
		Expect(check(lint.Options{}, Write("run.jsonl", file.String())).Findings).
			To(ConsistOf(HaveField("Rule", "always-together")))
	})

	It("raises no error on the built-in distractors or the examples", func() {
		for _, path := range []string{"builtin", Root("suites", "examples")} {
			Expect(check(lint.Options{}, path).Findings).NotTo(ContainElement(HaveField("Severity", lint.Error)))
		}
	})

	It("raises no error on real catalogues", func() {
		result := check(lint.Options{}, Shared("catalogs"))
		Expect(result.Tools).To(HaveLen(237)) // without one that is only for an app
		Expect(result.Findings).NotTo(ContainElement(HaveField("Severity", lint.Error)))
	})

	It("has each rule in the manual", func() {
		for name := range lint.Rules {
			Expect(Read(Root("docs", "reference", "lint.md"))).To(ContainSubstring("`" + name + "`"))
		}
	})
})

func BenchmarkThousandTools(b *testing.B) {
	for b.Loop() {
		builtin, err := suites.ReadTools("builtin")
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		var set lint.Set
		for i := range 1000 {
			d := builtin[i%len(builtin)]
			copied := &suites.Tool{Name: d.Name + strconv.Itoa(i), Description: d.Description, Parameters: d.Parameters}
			set.Tools = append(set.Tools, copied)
		}
		NewWithT(b).Expect(lint.Check(&lint.Input{Sets: []lint.Set{set}}, lint.Options{})).NotTo(BeNil())
	}
}
