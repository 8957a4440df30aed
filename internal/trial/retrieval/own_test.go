package retrieval_test

import (
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
)

func mine(target string) retrieval.Config {
	return retrieval.Config{Own: map[string]string{"mine": target}, Retries: 1}
}

func script(text string) string { return "sh " + Write("search.sh", text) }

var _ = Describe("the user's retriever", func() {
	catalog := tools("a", "b", "c")

	It("is asked by POST, once for each question, and replays with no address", func() {
		server := Serve(InTurn(`{"tools":["c","a","c"]}`))
		path := Temp("recording.jsonl")
		config := mine(server.URL)
		config.Recording = Must(recording.Extend(path))
		r := open(config, "mine")
		Expect(rank(r, "天气", catalog)).To(Equal("c a"))
		Expect(rank(r, "天气", catalog)).To(Equal("c a"))
		Expect(server.Requests()).To(ConsistOf(MatchJSON(
			`{"query":"天气","top":2,"tools":["a","b","c"],"definitions":[{"name":"a"},{"name":"b"},{"name":"c"}]}`)))
		Must(config.Recording.Finish(false))

		file := Must(recording.Open(path))
		DeferCleanup(file.Close)
		r = open(retrieval.Config{Recording: file, Replay: true}, "mine")
		Expect(rank(r, "天气", catalog)).To(Equal("c a"))
		Expect(failure(r, "天气", catalog[:2])).To(HavePrefix("not_recorded: "))
	})

	It("is asked again when it is busy", func() {
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, fmt.Sprint("busy at ", r.URL), http.StatusServiceUnavailable)
		}))
		Expect(failure(open(mine(server.URL+"?key=hunter2"), "mine"), "q", catalog)).
			To(HaveSuffix("status 503: busy at /v1?[hidden]"))
		Expect(server.Requests()).To(HaveLen(2))
	})

	It("is one process, with the environment that it is given", func() {
		config := mine(script(`for name in $NAMES; do read line; echo "{\"tools\":[\"$name\"]}"; done`))
		config.Environment = []string{"NAMES=b c"}
		r := open(config, "mine")
		Expect(rank(r, "one", catalog)).To(Equal("b"))
		Expect(rank(r, "two", catalog)).To(Equal("c"))
		Expect(rank(r, "after it has ended", catalog)).To(Equal("b"))
	})

	It("is started afresh after a time-out, so that no answer is taken for another's", func() {
		config := mine(script(`read line; case $line in *slow*) read line; echo '{"tools":["a"]}';; esac
			echo '{"tools":["b"]}'`))
		config.Timeout = 2 * time.Second
		r := open(config, "mine")
		Expect(failure(r, "slow", catalog)).To(HavePrefix("timeout: "))
		Expect(rank(r, "quick", catalog)).To(Equal("b"))
	})

	DescribeTable("fails", func(text, want string) {
		Expect(failure(open(mine(script(text)+" --key hunter2"), "mine"), "q", catalog)).To(HaveSuffix(want))
	},
		Entry("on an unknown tool", `echo '{"tools":["a","z"]}'`, "not among those it was given: z"),
		Entry("on no list", `echo '{"error":"no index"}'`, `said: {"error":"no index"}`),
		Entry("on a list of other things", `echo '{"tools":[1]}'`, `said: {"tools":[1]}`),
		Entry("on prose", `echo Loading`, "said: Loading"),
		Entry("when it ends", `echo first >&2; echo "refused $2" >&2`, "without an answer: refused [hidden]"),
		Entry("when it ends in silence", `exit 7`, "exit status 7"),
	)

	It("fails when it cannot be started", func() {
		Expect(failure(open(mine(Temp("absent")), "mine"), "q", catalog)).To(ContainSubstring("cannot be started"))
	})
})

var _ = DescribeTable("a mistake in naming a retriever", func(name, target, want string) {
	Expect(retrieval.CheckOwn(name, target)).To(MatchError(ContainSubstring(want)))
},
	Entry("a built-in name", "bm25", "x", "built in"),
	Entry("a name that --retrieve could not spell", "a:b", "x", "made of letters"),
	Entry("an open quote", "a", "x 'y", "quote"),
	Entry("an assignment", "a", "KEY=1 x", "without a shell"),
	Entry("no host", "a", "http://", "name a host"),
)
