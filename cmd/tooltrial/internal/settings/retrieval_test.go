package settings_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("retrieval's settings", func() {
	type flags = settings.RetrievalFlags
	const other = "http://127.0.0.1:2"

	BeforeEach(func() {
		config := `{embedder: near, retrievers: {a: first, b: second},
  models: {near: {model: e-1, base_url: "` + local + `", api_key_env: NEAR}}}`
		Expect(os.WriteFile("tooltrial.yaml", []byte(config), 0o600)).To(Succeed())
		GinkgoT().Setenv("NEAR", "near-key")
		GinkgoT().Setenv("OPENAI_API_KEY", "sk-o")
	})

	DescribeTable("find the embedder", func(given flags, address, want string) {
		models := settings.Flags{BaseURL: address}
		e := Must(settings.ResolveRetrieval(given, models, settings.Asking, []string{"hybrid"})).Config.Embedder
		Expect(e.Name + " " + e.ID + " " + e.BaseURL + " " + e.APIKey).To(Equal(want))
	},
		Entry("in the file", flags{}, "", "near e-1 "+local+" near-key"),
		Entry("at its own address, beside a model", flags{}, other, "near e-1 "+local+" near-key"),
		Entry("at the flag's, alone", flags{NoOtherModel: true}, other, "near e-1 "+other+" near-key"),
		Entry("by its flag", flags{Embedder: "e"}, other, "e  "+other+" sk-o"),
		Entry("at OpenAI", flags{Embedder: "e"}, "", "e  "+openAI+" sk-o"),
	)

	It("need no key for an embedder that is not used, put flags over the file, and keep keys from commands", func() {
		GinkgoT().Setenv("OPENAI_API_KEY", "")
		GinkgoT().Setenv("PLAIN", "kept")
		given := flags{Embedder: "e", Retrievers: []string{"b=third --k=v"}}
		config := Must(settings.ResolveRetrieval(given, settings.Flags{}, settings.Asking, []string{"b"})).Config
		Expect(config.Embedder).To(BeNil())
		Expect(config.Own).To(Equal(map[string]string{"a": "first", "b": "third --k=v"}))
		Expect(config.Environment).To(And(ContainElement("PLAIN=kept"), Not(ContainElement("NEAR=near-key"))))
	})

	DescribeTable("refuse", func(given flags, want string) {
		_, err := settings.ResolveRetrieval(given, settings.Flags{}, settings.Asking, []string{"embeddings", "a"})
		Expect(err).To(MatchError(ContainSubstring(want)))
	},
		Entry("another provider's API", flags{Embedder: "anthropic:e"}, "OpenAI-compatible"),
		Entry("the mock", flags{Embedder: "mock"}, "makes no embeddings"),
		Entry("no name", flags{Retrievers: []string{"python search.py"}}, "want NAME=URL"),
		Entry("a name twice", flags{Retrievers: []string{"a=x", "a=y"}}, "twice"),
		Entry("a placeholder from a report", flags{Retrievers: []string{"a=x WITHHELD"}}, "real value"),
	)
})
