package variation_test

import (
	"strings"
	"testing"
	"unicode"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/variation"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "variation")
}

func caseOf(text string) *suites.Case { return Suite("tools: [{name: t}]\ncases:\n- " + text).Cases[0] }

var _ = Describe("a variation", func() {
	DescribeTable("keeps the user's text whole, and is like no other", func(prompt string, english bool) {
		c := caseOf("{prompt: '" + prompt + "', expect: [t]}")
		seen := map[string]bool{}
		for number := range 81 {
			varied := variation.Of(c, number).Prompt()
			Expect(varied).To(ContainSubstring(prompt))
			Expect(seen).NotTo(HaveKey(strings.TrimSpace(varied)))
			seen[strings.TrimSpace(varied)] = true
			added := strings.Replace(varied, prompt, "", 1)
			Expect(strings.ContainsFunc(added, unicode.IsLetter)).To(Equal(english && number > 0), varied)
			Expect(strings.ContainsFunc(added, unicode.IsDigit)).To(BeFalse())
		}
		Expect(c.Prompt()).To(Equal(prompt))
	},
		Entry("with words, in English", "What is the time?", true),
		Entry("with none, in Chinese", "北京天气怎么样？", false),
		Entry("with none, in German", "Wie spät ist es?", false),
	)

	It("is pinned, since recordings depend on it", func() {
		c := caseOf("{prompt: Is it on?, expect: [t]}")
		Expect([]string{variation.Of(c, 1).Prompt(), variation.Of(c, 2).Prompt(), variation.Of(c, 25).Prompt()}).
			To(Equal([]string{"Hi. Is it on?", "Is it on?\nThanks.", "Hi. Is it on?\nThank you."}))
	})

	It("words the last message of the user's, and leaves the system's, the history and an image alone", func() {
		c := caseOf(`{expect: [t], messages: [{role: system, content: S}, {role: user, content: First},
    {role: assistant, content: A},
    {role: user, content: [{type: image_url, image_url: {url: "data:image/png;base64,AA=="}},
      {type: text, text: What is this?}]}]}`)
		varied := variation.Of(c, 1).Messages
		Expect(varied[:3]).To(Equal(c.Messages[:3]))
		Expect(string(varied[3])).To(Equal(strings.Replace(string(c.Messages[3]), "What", "Hi. What", 1)))
	})

	It("adds a text to an image that has none", func() {
		c := caseOf(`{expect: [t], messages: [{role: user, content: [{type: image_url, image_url: {url: "data:,"}}]}]}`)
		Expect(gjson.GetBytes(variation.Of(c, 1).Messages[0], "content.#.type").Raw).To(Equal(`["image_url","text"]`))
	})

	It("words each turn of a chain", func() {
		c := caseOf("{prompt: Is it on?, steps: [{expect: []}, {user: Go ahead., expect: [t]}]}")
		Expect(variation.Of(c, 1).Steps[1].User).To(Equal("Hi. Go ahead."))
		Expect(c.Steps[1].User).To(Equal("Go ahead."))
	})
})
