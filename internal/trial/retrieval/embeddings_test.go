package retrieval_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
)

// embed gives each text a vector that says how wet and how rich it is. It lists them backwards, as the API allows.
func embed(request string) string {
	var items []string
	for i, text := range slices.Backward(gjson.Get(request, "input").Array()) {
		wet := strings.Count(text.Str, "rain") + strings.Count(text.Str, "umbrella")
		rich := strings.Count(text.Str, "money")
		items = append(items, fmt.Sprintf(`{"index":%d,"embedding":[%d,%d,0.5]}`, i, wet, rich))
	}
	return `{"data":[` + strings.Join(items, ",") + `]}`
}

func at(server *Server) retrieval.Config {
	embedder := &retrieval.Embedder{Name: "small", ID: "e-1", BaseURL: server.URL, APIKey: "sk-very-secret"}
	return retrieval.Config{Embedder: embedder, Retries: 1}
}

func textsSentTo(server *Server) (texts []string) {
	for _, request := range server.Requests() {
		for _, text := range gjson.Get(request, "input").Array() {
			texts = append(texts, text.Str)
		}
	}
	return texts
}

func numbered(count int) (texts []string) {
	for i := range count {
		texts = append(texts, fmt.Sprint("t", i))
	}
	return texts
}

var _ = Describe("embeddings", func() {
	catalog := tools("pay Sends money.", "clock Tells the time.", "getForecast Says if rain comes.")
	const byMeaning = "getForecast clock pay"

	It("rank by meaning, from OpenAI's endpoint", func() {
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/embeddings" && r.Header.Get("Authorization") == "Bearer sk-very-secret" {
				Answering(embed).ServeHTTP(w, r)
			}
		}))
		Expect(rank(open(at(server), "embeddings"), "an umbrella?", catalog)).To(Equal(byMeaning))
		Expect(server.Requests()[0]).To(MatchJSON(`{"model":"e-1","encoding_format":"float",
			"input":["pay Sends money.","clock Tells the time.","get forecast Says if rain comes."]}`))
	})

	It("are fused with BM25 by rank", func() {
		r := open(at(Serve(Answering(embed))), "hybrid")
		Expect(rank(r, "time for an umbrella?", catalog)).To(Equal("clock getForecast pay"))
	})

	It("are paid for once, in batches, by searches that run together", func() {
		server := Serve(Answering(embed))
		r := open(at(server), "embeddings")
		var searches sync.WaitGroup
		for range 8 {
			searches.Go(func() {
				defer GinkgoRecover()
				rank(r, "rain", tools(numbered(70)...))
			})
		}
		searches.Wait()
		Expect(textsSentTo(server)).To(ConsistOf(append(numbered(70), "rain")))
		Expect(server.Requests()).To(HaveLen(4))
	})

	It("get past a server that is busy, and takes only small batches", func() {
		var busy sync.Once
		server := Serve(Answering(func(request string) string {
			answer := embed(request)
			if gjson.Get(request, "input.#").Int() > 2 {
				answer = `{"error":{"code":400,"message":"the batch is larger than 2"}}`
			}
			busy.Do(func() { answer = `{"error":{"code":503,"message":"busy"}}` })
			return answer
		}))
		Expect(rank(open(at(server), "embeddings"), "rain", catalog)).To(Equal(byMeaning))
	})

	DescribeTable("fail", func(answer, want string) {
		Expect(failure(open(at(Serve(InTurn(answer))), "hybrid"), "rain", catalog[:1])).To(MatchRegexp(want))
	},
		Entry("without the key", `{"error":{"code":401,"message":"bad sk-very-secret"}}`, `^bad_key: .*bad \[key\]$`),
		Entry("on too few", `{"data":[]}`, "0 embeddings for 1 texts"),
		Entry("on a wrong index", `{"data":[{"index":1,"embedding":[1]}]}`, "one index"),
		Entry("on zeros", `{"data":[{"embedding":[0,0]}]}`, "all zeros"),
		Entry("on what is no number", `{"data":[{"embedding":[1,null]}]}`, "no list of numbers"),
	)

	It("fail on vectors of different sizes", func() {
		server := Serve(InTurn(`{"data":[{"embedding":[1,2]}]}`, `{"data":[{"embedding":[1]}]}`))
		Expect(failure(open(at(server), "embeddings"), "rain", catalog[:1])).To(ContainSubstring("of 2 and of 1"))
	})

	It("stop asking a server that only fails", func() {
		server := Serve(InTurn(`{"error":{"code":401,"message":"no"}}`))
		r := open(at(server), "embeddings")
		for range 9 {
			failure(r, "rain", catalog)
		}
		Expect(server.Requests()).To(HaveLen(5))
	})

	It("are recorded, outlast pruning, and replay with no embedder", func() {
		server := Serve(Answering(embed))
		path := Temp("recording.jsonl")
		for range 2 {
			config := at(server)
			config.Recording = Must(recording.Extend(path))
			rank(open(config, "embeddings"), "rain", catalog)
			Must(config.Recording.Finish(false))
		}
		Expect(textsSentTo(server)).To(HaveLen(4))

		pruned := Must(recording.Extend(path))
		Expect(pruned.KeepAllBut(func(recording.Unused) bool { return true })).To(Succeed())
		Must(pruned.Finish(true))

		// Pruning of all that a replay does not use must leave what it does.
		for range 2 {
			file := Must(recording.Extend(path))
			r := open(retrieval.Config{Recording: file, Replay: true}, "embeddings")
			Expect(rank(r, "rain", catalog)).To(Equal(byMeaning))
			Expect(failure(r, "snow", catalog)).To(HavePrefix("not_recorded: "))
			Must(file.Finish(true))
		}
	})
})
