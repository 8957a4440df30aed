package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/proxy"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "proxy")
}

const hello = `{"model":"m","messages":[{"role":"user","content":"Hi"}]}`

// send posts bodies through a proxy, which it then closes. It returns each reply's status and text.
func send(p *proxy.Proxy, path string, bodies ...string) []string {
	GinkgoHelper()
	address := Serve(p).URL + path
	var replies []string
	for _, body := range bodies {
		response := Must(http.Post(address, "application/json", strings.NewReader(body)))
		replies = append(replies, fmt.Sprintf("%d %s", response.StatusCode, Must(io.ReadAll(response.Body))))
		Expect(response.Body.Close()).To(Succeed())
	}
	Expect(p.Close()).To(Succeed())
	return replies
}

var _ = DescribeTable("a recording proxy passes everything on, and keeps only a model's answers",
	func(path, request string, status int, reply string, kept int) {
		upstream := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, reply)
		}))
		file := Temp("traffic.jsonl")
		replies := send(Must(proxy.Record(upstream.URL, file, GinkgoWriter.Printf)), path, request)
		Expect(upstream.Requests()).To(ConsistOf(request))
		Expect(replies).To(ConsistOf(fmt.Sprint(status, " ", reply)))
		Expect(strings.Count(Read(file), `"type":"exchange"`)).To(Equal(kept))
	},
	Entry("an answer", "/chat/completions", hello, 200, Says("Hello"), 1),
	Entry("a rate limit", "/chat/completions", hello, 429, `{"error":{"message":"slow down"}}`, 0),
	Entry("another endpoint", "/embeddings", `{"input":"Hi"}`, 200, `{"data":[]}`, 0),
	Entry("a request that is not JSON", "/chat/completions", "Hi", 200, Says("Hello"), 0),
)

var _ = DescribeTable("a replay of a request recorded twice", func(path string, bodies []string, want string) {
	file := Temp("traffic.jsonl")
	upstream := Serve(InTurn(Says("first"), Says("second")))
	send(Must(proxy.Record(upstream.URL, file, GinkgoWriter.Printf)), "/chat/completions", hello, hello)
	replies := send(Must(proxy.Replay([]string{file}, GinkgoWriter.Printf)), path, bodies...)
	Expect(replies[len(replies)-1]).To(MatchRegexp(want))
	Expect(upstream.Requests()).To(HaveLen(2))
},
	Entry("starts with the first answer", "/chat/completions", []string{hello}, "^200 .*first"),
	Entry("goes on to the second", "/chat/completions", []string{hello, hello}, "^200 .*second"),
	Entry("has no third", "/chat/completions", []string{hello, hello, hello}, "^404 .*more often than"),
	Entry("takes the members in any order", "/chat/completions",
		[]string{`{"messages": [{"role": "user", "content": "Hi"}], "model": "m"}`}, "^200 .*first"),
	Entry("says how another request differs", "/chat/completions",
		[]string{strings.Replace(hello, "Hi", "Bye", 1)}, "^404 .*the prompt differs"),
	Entry("refuses another endpoint", "/embeddings", []string{hello}, "^404 .*answers only"),
)

var _ = It("passes a stream through the proxy before the upstream has finished it", func() {
	received := make(chan struct{})
	upstream := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "data: first\n\n")
		_ = http.NewResponseController(w).Flush()
		<-received
	}))
	recorder := Must(proxy.Record(upstream.URL, Temp("traffic.jsonl"), GinkgoWriter.Printf))
	DeferCleanup(recorder.Close)
	address := Serve(recorder).URL + "/chat/completions"
	response := Must(http.Post(address, "application/json", strings.NewReader(hello)))
	defer response.Body.Close()
	defer close(received)
	Expect(bufio.NewReader(response.Body).ReadString('\n')).To(Equal("data: first\n"))
	Expect(upstream.Requests()).To(ConsistOf(hello))
})
