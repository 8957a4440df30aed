package tune_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

const stockSchema = `{"type":"object","properties":{"pid":{"type":"string","pattern":"^P"},` +
	`"in":{"type":"array","items":{"type":"object","properties":{"size":{"maximum":1.50}}}}},"required":["pid"]}`

// stockAndPrice has eight cases for each tool, whose ids begin with its name.
func stockAndPrice() *suites.Suite {
	text := "tools:\n- {name: stock, description: Gets data., parameters: " + stockSchema + "}\n" +
		"- {name: price, description: Gets the price., parameters: {type: object, properties: {currency: {}}}}\n" +
		"cases:\n"
	for i := range 8 {
		text += fmt.Sprintf("- {id: stock%d, prompt: Is number %[1]d on the shelf?, expect: [{stock: {pid: P}}]}\n", i)
		text += fmt.Sprintf("- {id: price%d, prompt: How dear is number %[1]d?, expect: [price]}\n", i)
	}
	return Suite(text)
}

// stockLab has a model that is right about prices, and answers about stock by the definition that it is shown.
func stockLab(fields string, answer func(stock *tool.Definition) string) *lab {
	model := func(q asker.Question) string {
		if strings.HasPrefix(q.Case, "price") {
			return "price {}"
		}
		return answer(q.Tools[0])
	}
	return &lab{suite: stockAndPrice(), model: model, writer: always(fields)}
}

// offeredBy returns the tools that a run of a design's file offers.
func offeredBy(design string) []*tool.Definition {
	return Must(Must(suites.ParseDesign("tuned.design.json", []byte(design))).Translate(stockAndPrice()))[0].Suite.Tools
}

var _ = Describe("a rewrite", func() {
	confused := func(stock *tool.Definition) string {
		if stock.Description == "Counts the units left." {
			return `stock {"pid":"P"}`
		}
		return "price {}"
	}

	It("is asked for once, with the tool's missed calls and its rival, where that is enough", func() {
		l := stockLab(describing("Counts the units left."), confused)
		Expect(l.run().Verdict).To(Equal(tune.Better))
		Expect(l.briefs).To(ConsistOf(And(
			HavePrefix("Rewrite the description of the tool stock"),
			ContainSubstring("confused with:\nname: price\ndescription: Gets the price.\nparameters: {"),
			MatchRegexp(`and did not:(\n- "Is number \d on the shelf\?" \(it called price\)){4}\n\n`),
		)))
	})

	It("is rejected where it gains, but another tool's cases break in some other way", func() {
		text := "tools: [{name: stock, description: Gets data.}, {name: price}, {name: help}]\ncases:\n"
		for i := range 28 {
			name := "stock"
			if i < 4 {
				name = "price"
			}
			text += fmt.Sprintf("- {id: %s%d, prompt: Number %[2]d., expect: [%[1]s]}\n", name, i)
		}
		model := func(q asker.Question) string {
			rewritten := q.Tools[0].Description != "Gets data."
			if strings.HasPrefix(q.Case, "stock") == rewritten {
				return q.Case[:5] + " {}"
			}
			return "help {}"
		}
		writer := always(describing("Counts the units left."))
		l := &lab{suite: Suite(text), model: model, writer: writer}
		Expect(l.run()).To(And(
			HaveField("Verdict", tune.NotBetter), HaveField("Reason", HavePrefix("it breaks price"))))
	})

	It("goes on to the rival, with the calls that it stole, and asks only the failing cases of a failure", func() {
		l := stockLab(describing("Does no good."), confused)
		Expect(l.run()).To(And(HaveField("Verdict", tune.NotBetter), HaveField("Trials", 8+4+4)))
		Expect(l.briefs[1]).To(MatchRegexp(`called price for .* should not have:\n- "Is .*\(the right choice: stock\)`))
	})

	It("is rejected if it mends the cases only as they are written", func() {
		l := stockLab(describing("Counts the units left."), confused)
		right := l.model
		l.model = func(q asker.Question) string {
			if !strings.Contains(string(q.Items[0]), `"Is number`) || !strings.Contains(string(q.Items[0]), `?"`) {
				return "price {}"
			}
			return right(q)
		}
		Expect(l.run()).To(And(HaveField("Verdict", tune.NotBetter), HaveField("HeldOut.Gained", 4),
			HaveField("HeldOut.Fragile", 4)))
	})

	It("is rejected if it mends only one held-out case, however surely", func() {
		l := stockLab(describing("Counts the units left."), confused)
		right := l.model
		l.model = func(q asker.Question) string {
			lucky := q.Case == l.tuning.HeldOut[0].ID || q.Case == l.tuning.HeldOut[1].ID
			for _, job := range l.tuning.HeldOut {
				if job.ID == q.Case && !lucky {
					return "price {}"
				}
			}
			return right(q)
		}
		Expect(l.run()).To(And(HaveField("Verdict", tune.NotBetter), HaveField("HeldOut.Healed", 1)))
	})

	It("is rejected if it steals a single case that the search never saw", func() {
		l := stockLab(describing("Counts the units left."), confused)
		l.suite = Suite(fiveTools())
		l.model = func(q asker.Question) string {
			rewritten := q.Tools[0].Description != "The tool a."
			switch {
			case q.Case[0] == 'a' && !rewritten, q.Case[0] == 'b' && !rewritten:
				return "e {}"
			case q.Case == l.tuning.HeldOut[10].ID && rewritten:
				return "a {}"
			}
			return q.Case[:1] + " {}"
		}
		l.writer = func(brief string) string {
			if strings.Contains(brief, "of the tool a,") {
				return describing("A greedy tool.")
			}
			return "{}"
		}
		Expect(l.run()).To(And(HaveField("Verdict", tune.NotBetter), HaveField("Reason", HavePrefix("it breaks c"))))
	})

	DescribeTable("is refused, and never tried, where", func(fields, reason string) {
		l := stockLab(fields, confused)
		l.writer = func(string) string { return strings.ReplaceAll(fields, "SEEN", l.tuning.Search[0].Prompt()) }
		right := l.model
		l.model = func(q asker.Question) string {
			if strings.HasPrefix(q.Case, "price") {
				return `stock {"pid":"P"}`
			}
			return right(q)
		}
		tuned := l.run()
		Expect(tuned.Refused).To(ContainElement(And(HavePrefix("the new description of "), ContainSubstring(reason))))
		Expect(tuned).To(And(HaveField("Trials", 8), HaveField("Reason", ContainSubstring("--writer"))))
	},
		Entry("it is no JSON", `{"descr`, "no text"),
		Entry("it is no text", `{"description":{"type":"string"}}`, "no text"),
		Entry("it is a placeholder", describing("..."), "says nothing"),
		Entry("it is too long", describing(strings.Repeat("word ", 300)), "longer"),
		Entry("it is a definition", describing(`{"name":"stock"}`), "markup"),
		Entry("it holds thoughts", describing("<think>Well</think> Counts."), "markup"),
		Entry("it steers a terminal", describing("Counts \x1b[2J units."), "markup"),
		Entry("it is chat", describing("Sure, here it is."), "speaks to the user"),
		Entry("it echoes the form", describing("The whole new description of the tool."), "instructions"),
		Entry("it quotes a case", describing("Use for: SEEN"), "quotes a request"),
		Entry("it copies the rival", describing("Gets the price."), "description of price"),
	)

	It("describes the parameters at fault, at any depth, and changes nothing else", func() {
		fields := `{"description":"Unasked.","parameter_pid":"Starts with P.","parameter_in__size":"In metres."}`
		l := stockLab(fields, func(stock *tool.Definition) string {
			if strings.Contains(string(stock.Parameters), "In metres.") {
				return `stock {"pid":"P"}`
			}
			return `stock {"pid":"7","in":[{"size":90}]}`
		})
		tuned := l.run()
		Expect(tuned.Verdict).To(Equal(tune.Better))
		Expect(l.briefs).To(ConsistOf(ContainSubstring("stock /in/0/size: want")))
		want := strings.NewReplacer(`"^P"`, `"^P","description":"Starts with P."`,
			`1.50`, `1.50,"description":"In metres."`).Replace(stockSchema)
		stock := offeredBy(tuned.Files().Design)[0]
		Expect(string(stock.Parameters)).To(Equal(want))
		Expect(stock.Description).To(Equal("Gets data."))
		var text strings.Builder
		Expect(tuned.Write(&text)).To(Succeed())
		Expect(text.String()).To(ContainSubstring("stock.in[].size\n  - \n  + In metres.\n"))
	})
})

var _ = Describe("a rename", func() {
	reaching := func(call string) *lab {
		l := stockLab("{}", func(*tool.Definition) string { return call })
		l.rename = true
		return l
	}

	It("follows the model's names for a tool and then its parameter, in a design that tuned.json holds too", func() {
		tuned := reaching(`units_left {"sku":"P"}`).run()
		Expect(tuned.Verdict).To(Equal(tune.Better))
		Expect(tuned.Renamed.String()).To(Equal(`{"stock":"units_left","stock.pid":"sku"}`))
		stock := offeredBy(tuned.Files().Variant)[0]
		Expect(stock.Name).To(Equal("units_left"))
		Expect(string(stock.Parameters)).To(Equal(strings.ReplaceAll(stockSchema, "pid", "sku")))
		Expect(tuned.Files().Diff).To(And(MatchRegexp(`\n\+ +"name": "units_left"`), MatchRegexp(`\n\+ +"sku"`)))
	})

	It("goes into one design with new words", func() {
		l := stockLab(`{"parameter_sku":"Starts with P."}`, func(stock *tool.Definition) string {
			if strings.Contains(string(stock.Parameters), "Starts with P.") {
				return `stock {"sku":"P"}`
			}
			return `stock {"sku":"7"}`
		})
		l.rename = true
		tuned := l.run()
		Expect(tuned.Verdict).To(Equal(tune.Better))
		schema := jsonx.MustParse(string(offeredBy(tuned.Files().Design)[0].Parameters))
		Expect(schema.At("/properties/sku/description").Str()).To(Equal("Starts with P."))
	})

	It("needs the flag", func() {
		l := reaching(`units_left {"pid":"P"}`)
		l.rename = false
		Expect(l.run()).To(And(HaveField("Verdict", tune.NotBetter), HaveField("Renamed", BeNil())))
	})

	It("does not follow a name that is used once", func() {
		l := reaching("")
		l.model = func(q asker.Question) string { return "made_up_" + q.Case + " {}" }
		Expect(l.run().Trials).To(Equal(8))
	})

	DescribeTable("is refused", func(call, reason string) {
		tuned := reaching(call).run()
		Expect(tuned.Refused).To(ContainElement(And(HavePrefix("renaming"), ContainSubstring(reason))))
		Expect(tuned.Rewritten).To(BeEmpty())
	},
		Entry("for a tool's name with a dot", `functions.stock {"pid":"P"}`, "not every provider"),
		Entry("for a word of tool_choice", `auto {"pid":"P"}`, "taken"),
		Entry("for a distractor's name", Must(suites.ReadTools("builtin"))[0].Name+` {"pid":"P"}`, "taken"),
		Entry("for another server", `shop__stock {"pid":"P"}`, "server"),
		Entry("for a parameter's name with a space", `stock {"the id":"P"}`, "not every provider"),
	)
})

var _ = Describe("two tools that are confused both ways", func() {
	swapping := func(mendable bool) *tune.Tuned {
		l := &lab{suite: stockAndPrice()}
		l.writer = func(string) string { return describing(fmt.Sprint("Wording number ", len(l.briefs))) }
		l.model = func(q asker.Question) string {
			mended := mendable && q.Tools[0].Description != "Gets data."
			if strings.HasPrefix(q.Case, "price") == mended {
				return "price {}"
			}
			return `stock {"pid":"P"}`
		}
		return l.run()
	}

	It("are said to overlap where no rewrite parts them, with a design that merges them", func() {
		overlaps := swapping(false).Overlaps
		Expect(overlaps).To(ConsistOf(HaveField("Tools", [2]string{"stock", "price"})))
		merged := offeredBy(overlaps[0].Sketch.String())
		Expect(merged).To(HaveLen(1))
		Expect(tool.SchemaOf(merged[0]).Node.Names()).To(Equal([]string{"pid", "in", "currency"}))
		Expect(tool.SchemaOf(merged[0]).Node.Required()).To(BeEmpty())
	})

	It("are not where one does", func() {
		Expect(swapping(true)).To(And(HaveField("Verdict", tune.Better), HaveField("Overlaps", BeEmpty())))
	})
})
