package suites_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

const (
	orderTools = `
tools:
  - {name: find, description: Use it before get_status., parameters: {type: object, properties: {q: {}, n: {}}}}
  - {name: get_status, parameters: {type: object, properties: {id: {type: string}}, required: [id]}}
  - {name: cancel, parameters: {type: object, properties: {id: {type: string}}, required: [id]}}
  - {name: note}
`
	addOrder = `add: [{name: order, parameters: {type: object,
    properties: {action: {enum: [status, cancel], default: status}, id: {type: string}}}}]`
	merging = addOrder + `, map: {get_status: {order: {action: status}}, cancel: {order: {action: cancel}}}`
)

func translating(design, keys string) ([]*suites.Translation, error) {
	d, err := suites.ParseDesign("d.yaml", []byte("design: {"+design+"}"))
	if err != nil {
		return nil, err
	}
	return d.Translate(Suite(orderTools + "cases: [{id: c, " + keys + "}]"))
}

func translated(design, keys string) *suites.Translation { return Must(translating(design, keys))[0] }

var _ = Describe("a design", func() {
	DescribeTable("translates an expected call", func(design, call, want string) {
		step := translated(design, "prompt: p, expect: ["+call+"]").Suite.Cases[0].Steps[0]
		Expect(step.Expect[0][0].String()).To(Equal(want))
	},
		Entry(nil, merging, `cancel`, `order({"action":"cancel"})`),
		Entry(nil, merging, `{cancel: {id: A, $only: true}}`, `order({"action":"cancel","id":"A","$only":true})`),
		Entry(nil, merging, `{cancel: {$exact: {id: A}}}`,
			`order({"action":"cancel","$exact":{"action":"cancel","id":"A"}})`),
		Entry(nil, merging, `{get_status: {$exact: {id: A}}}`, `order({"action":"status","$allOf":[{"$oneOf":[`+
			`{"$exact":{"action":"status","id":"A"}},{"$exact":{"id":"A"}}]}]})`),
		Entry(nil, addOrder+`, map: {get_status: order, cancel: {order: {action: cancel}}}`, `get_status`,
			`order({"$allOf":[{"$not":{"action":"cancel"}}]})`),
		Entry(nil, `rename: {find: note, note: find, find.q: n, find.n: q}`,
			`{find: {$oneOf: [{q: 1}, {$not: {n: {q: 2}}}]}}`, `note({"$oneOf":[{"n":1},{"$not":{"q":{"q":2}}}]})`),
	)

	DescribeTable("reports a mistake with its place", func(design, keys, want string) {
		_, err := translating(design, "prompt: p, "+keys)
		Expect(err).To(MatchError(And(MatchRegexp(`^d\.yaml:\d+:\d+: `), ContainSubstring(want))))
	},
		Entry(nil, `remove: [cancel]`, `expect: [cancel]`, "it expects cancel, which is removed"),
		Entry(nil, `remove: ["canc*"]`, `forbid: [cancel]`, "it forbids cancel, which is removed"),
		Entry(nil, `remove: [cancel]`, `expect: [], needs: [cancel]`, "it needs cancel, which is removed"),
		Entry(nil, `remove: [cancle]`, `expect: []`, `did you mean "cancel"`),
		Entry(nil, `rename: {get_status.idd: x}`, `expect: []`, `did you mean "get_status.id"`),
		Entry(nil, `rename: {find: note}`, `expect: []`, "also the name of another tool"),
		Entry(nil, `rename: {find.q: n}`, `expect: []`, `two parameters named "n"`),
		Entry(nil, addOrder+`, map: {cancel: ordr}`, `expect: [cancel]`, `did you mean "order"`),
		Entry(nil, addOrder+`, map: {cancel: {order: {action: stop}}}`, `expect: []`, "forbids this value"),
		Entry(nil, addOrder+`, map: {find: order}`, `expect: [{find: {q: x}}]`, `order has no argument "q"`),
		Entry(nil, `map: {cancel: get_status}`, `expect: [get_status], forbid: [cancel]`, "become the same call"),
		Entry(nil, `cases: {d: {expect: []}}`, `expect: []`, `no case has the id "d"`),
		Entry(nil, `cases: {c: {prompt: q}}`, `expect: []`, "cannot change them"),
		Entry(nil, merging+`, cases: {c: {expect: [cancel]}}`, `expect: []`, `no tool is named "cancel"`),
		Entry(nil, `retrieve: {top: 2, always: [nte]}`, `expect: []`, `did you mean "note"`),
		Entry(nil, `retrieve: {top: 2, by: "http://x"}`, `expect: []`, "--retriever"),
		Entry(nil, `rename: {find: search_tools}, retrieve: {top: 2, mode: search}`, `expect: []`, "needs another"),
		Entry(nil, `system: {file: ../p.md}`, `expect: []`, "cannot send"),
	)

	It("offers a merged tool where the first of its parts stood, and last where none did", func() {
		t := translated(merging, "prompt: p, expect: []")
		base := Suite(orderTools + "cases: [{prompt: p, expect: []}]").Tools
		Expect(tool.Names(t.Offered(t.Suite.Cases[0], base))).To(Equal([]string{"find", "order", "note"}))
		Expect(tool.Names(t.Offered(t.Suite.Cases[0], base[3:]))).To(Equal([]string{"note", "order"}))
		Expect(tool.Names(t.Changed())).To(Equal([]string{"order"}))
		Expect(t.Suite.Warnings()).To(ConsistOf(ContainSubstring("a description in find still says get_status")))
	})

	It("renames a parameter throughout its schema", func() {
		const written = `{"properties":{"%[1]s":{"default":1.0},"b":{"$ref":"#/properties/%[1]s"},` +
			`"c":{"properties":{"a":{}}}},"anyOf":[{"required":["b","%[1]s"]}],"default":{"%[1]s":2}}`
		d := &suites.Tool{Name: "t", Parameters: fmt.Appendf(nil, written, "a")}
		renamed := tool.Renamed(d, "u", map[string]string{"a": "z"})
		Expect(string(renamed.Parameters)).To(Equal(fmt.Sprintf(written, "z")))
	})

	It("follows through messages, results, tool_choice and output", func() {
		c := translated(merging, `tool_choice: cancel, output: {id: A}, results: {cancel: done}, messages: [
      {role: assistant, tool_calls: [{id: x, function: {name: get_status, arguments: {id: A}}}]},
      {role: tool, name: get_status, tool_call_id: x, content: open}]`).Suite.Cases[0]
		Expect(string(c.Messages[0])).To(ContainSubstring(`"order","arguments":"{\"action\":\"status\",\"id\":\"A\"}"`))
		Expect(string(c.Messages[1])).To(ContainSubstring(`"name":"order"`))
		Expect(c.Steps[0].ToolChoice).To(Equal("order"))
		Expect(c.Steps[0].Output.String()).To(Equal(`{"action":"cancel","id":"A"}`))
		Expect(c.Steps[0].Results[0].When.String()).To(Equal(`{"action":"cancel"}`))
	})

	It("makes two steps one, and keeps their bans", func() {
		c := translated(addOrder+`, remove: [get_status, cancel], cases: {c: {expect: [order]}}`,
			`prompt: p, forbid: [note], steps: [{expect: [get_status]}, {expect: [cancel]}]`).Suite.Cases[0]
		Expect(c.Steps).To(HaveLen(1))
		Expect(c.Steps[0].Expect).To(Equal([][]suites.Expected{{{Tool: "order"}}}))
		Expect(c.Steps[0].Forbid).To(Equal([]string{"note"}))
		Expect(tool.Names(c.Needs)).To(ConsistOf("order", "note"))
	})

	It("needs a name in only one suite, and carries a suite's own search", func() {
		first := Suite(orderTools + "retrieve: {top: 3, always: [note]}\ncases: [{prompt: p, expect: []}]")
		second := Suite("tools: [{name: other}]\ncases: [{prompt: p, expect: []}]")
		all := Must(designOf("rename: {note: jot}").Translate(first, second))
		want := &suites.Retrieval{Top: 3, By: "bm25", Mode: suites.Prefetch, Always: []string{"jot"}}
		Expect(all[0].Suite.Retrieve).To(Equal(want))
		Expect(all[1].Suite.Tools).To(Equal(second.Tools))
	})

	It("is written whole, and is passed over among suites", func() {
		folder := GinkgoT().TempDir()
		for name, text := range map[string]string{
			"d.yaml": "design: {system: {file: p.md}, add: t.json, cases: {c: {expect: [t]}}}",
			"p.md":   "Be brief.",
			"t.json": `[{"type":"function","function":{"name":"t","strict":null,"defer_loading":true}}]`,
			"s.yaml": "cases: [{id: c, prompt: p, expect: []}]",
		} {
			Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
		}
		_, d, err := load.Variant(filepath.Join(folder, "d.yaml"))
		Expect(err).NotTo(HaveOccurred())
		Expect(d.Files()).To(HaveLen(2))
		again := Must(suites.ParseDesign("x.json", d.JSON()))
		Expect(again.JSON()).To(Equal(d.JSON()))
		Expect(tool.Nested.Of(again.Added()[0])).To(Equal(tool.Nested.Of(d.Added()[0])))
		all := Must(load.Paths([]string{folder}, nil))
		Expect(all).To(HaveLen(1))
		Expect(all[0].Warnings()).To(BeEmpty())
		Expect(Must(again.Translate(all...))[0].Suite.Cases[0].System).To(Equal("Be brief."))
	})

	It("ships an example for the shop", func() {
		_, d, err := load.Variant("example:shop-design")
		Expect(err).NotTo(HaveOccurred())
		suite := Must(d.Translate(Must(load.File("example:shop", nil))))[0].Suite
		Expect(strings.Join(tool.Names(suite.Tools), " ")).To(Equal("search_products product purchase"))
		Expect(load.File("example:shop-design", nil)).Error().To(MatchError(ContainSubstring("this is a design")))
	})

	It("comes from BY:TOP[:MODE]", func() {
		Expect(Must(suites.Retrieving("hybrid:5:search")).JSON()).To(
			MatchJSON(`{"design":{"retrieve":{"top":5,"by":"hybrid","mode":"search"}}}`))
		for _, bad := range []string{"bm25", "bm25:0", "bm25:x", ":3", "bm25:3:later"} {
			Expect(suites.Retrieving(bad)).Error().To(HaveOccurred(), bad)
		}
	})
})
