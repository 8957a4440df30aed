package retrieval_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "retrieval")
}

// tools makes definitions from texts that each hold a name, a space and a description.
func tools(texts ...string) []*tool.Definition {
	var all []*tool.Definition
	for _, text := range texts {
		name, description, _ := strings.Cut(text, " ")
		all = append(all, &tool.Definition{Name: name, Description: description})
	}
	return all
}

func open(config retrieval.Config, by string) retrieval.Retriever {
	GinkgoHelper()
	set := Must(retrieval.Open(config))
	DeferCleanup(set.Close)
	return Must(set.Named(by))
}

func rank(r retrieval.Retriever, query string, catalog []*tool.Definition) string {
	GinkgoHelper()
	return strings.Join(tool.Names(Must(r.Rank(context.Background(), query, catalog, 2))), " ")
}

// failure returns the kind and the message of a search that must fail by itself.
func failure(r retrieval.Retriever, query string, catalog []*tool.Definition) string {
	GinkgoHelper()
	_, err := r.Rank(context.Background(), query, catalog, 2)
	failed, ok := errors.AsType[*retrieval.Failure](err)
	Expect(ok).To(BeTrue(), "got %v", err)
	return failed.Kind + ": " + failed.Message
}

var _ = DescribeTable("BM25", func(query, want string, catalog ...string) {
	Expect(rank(open(retrieval.Config{}, "bm25"), query, tools(catalog...))).To(Equal(want))
},
	Entry("splits names", "user", "getUser db__user-list", "getUser", "db__user-list Lists.", "other"),
	Entry("splits after an acronym", "server", "startHTTPServer", "startHTTPServer", "stop"),
	Entry("keeps a word with a hump whole too", "github", "a", "a Reads GitHub.", "b Reads mail."),
	Entry("stems English", "cancelling orders", "a", "a Cancel an order.", "b Weather."),
	Entry("passes over stop words", "what is the", "", "a What is the time."),
	Entry("tells on from off", "turn it off", "turn_off turn_on", "turn_on", "turn_off"),
	Entry("reads Chinese", "北京今天天气怎么样", "b", "a 查询订单", "b 查询城市的天气"),
	Entry("reads a Chinese word of one character", "书", "b", "a 查询订单", "b 借书"),
	Entry("reads Japanese", "メールを送って", "b", "a ファイル削除", "b メール送信"),
	Entry("reads Korean with its particles", "날씨를 알려줘", "b", "a 주문 조회", "b 날씨 조회"),
	Entry("reads full-width letters", "ＰＤＦ", "a", "a Makes a pdf."),
	Entry("keeps the catalog's order in a tie", "mail", "z a", "z Mail.", "a Mail."),
	Entry("prefers the rarer word", "send fax", "c a b", "a Send.", "b Send.", "c Fax."),
	Entry("prefers the shorter text", "fax", "b a", "a Fax paper letters abroad.", "b Fax."),
	Entry("finds nothing in no catalog", "mail", ""),
)

var _ = It("reads the names of parameters", func() {
	catalog := tools("a", "b")
	catalog[1].Parameters = []byte(`{"properties":{"zipCode":{"type":"string"}}}`)
	Expect(rank(open(retrieval.Config{}, ""), "zip string", catalog)).To(Equal("b"))
})

var _ = It("takes a word's rarity from each search's own catalog", func() {
	all := tools("a Send.", "b Fax.", "c Send.", "d Fax.", "e Fax.")
	r := open(retrieval.Config{}, "bm25")
	Expect(rank(r, "send fax", all)).To(Equal("a c b d e"))
	Expect(rank(r, "send fax", all[:3])).To(Equal("b a c"))
	Expect(rank(r, "send fax", all[2:])).To(Equal("c d e"))
})

var _ = DescribeTable("a retriever that is not there", func(by, want string) {
	_, err := Must(retrieval.Open(retrieval.Config{Own: map[string]string{"mine": "true"}})).Named(by)
	Expect(err).To(MatchError(ContainSubstring(want)))
},
	Entry("is unknown", "bm", "choose among bm25, embeddings, hybrid, mine"),
	Entry("lacks its embedder", "hybrid", "give --embedder"),
)
