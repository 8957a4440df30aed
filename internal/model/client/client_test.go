package client_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/model/client"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "client")
}

const request = `{"z":1, "a":2}`

func connect(address, key string) *client.Client {
	pace := client.NewPace(context.Background(), client.Limits{})
	return Must(client.New(client.Config{BaseURL: address, Key: key, Timeout: time.Minute, Pace: pace}))
}

func ask(c *client.Client) *client.Answer {
	return Must(c.Ask(context.Background(), chat.API, []byte(request), nil))
}

func headersOf(c *client.Client) (header http.Header) {
	c.AnswerWith(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { header = r.Header }))
	ask(c)
	return header
}

var _ = Describe("a request", func() {
	BeforeEach(func() {
		GinkgoT().Chdir(GinkgoT().TempDir())
		for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
			GinkgoT().Setenv("OPENAI_"+name, "my-"+name)
		}
	})

	It("comes from the SDK, with nothing of the environment or the machine", func() {
		header := headersOf(connect("http://127.0.0.1:1/v1", ""))
		Expect(header.Get("User-Agent")).To(HavePrefix("OpenAI/Go"))
		Expect(fmt.Sprint(header)).NotTo(MatchRegexp("my-|Stainless"))
	})

	It("keeps the path and the query of its base URL, and a content type of the user's", func() {
		c := Must(client.New(client.Config{
			BaseURL: "http://127.0.0.1:1/responses/a%20b?api-version=1",
			Headers: map[string]string{"Content-Type": "text/json"},
			Timeout: time.Minute,
			Pace:    client.NewPace(context.Background(), client.Limits{}),
		}))
		var got *http.Request
		c.AnswerWith(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = r }))
		ask(c)
		Expect(got.URL.RequestURI()).To(Equal("/responses/a%20b/chat/completions?api-version=1"))
		Expect(got.Header.Values("Content-Type")).To(ConsistOf("text/json"))
	})

	DescribeTable("is posted as it is, once to each address", func(target string, want ...string) {
		paths := make(chan string, 10)
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			paths <- r.URL.Path
			if r.URL.Path == "/moved" {
				fmt.Fprint(w, Says("Hello."))
				return
			}
			http.Redirect(w, r, target, http.StatusTemporaryRedirect)
		}))
		ask(connect(server.URL, ""))
		Expect(server.Requests()).To(And(HaveLen(len(want)), HaveEach(request)))
		for _, path := range want {
			Expect(paths).To(Receive(Equal(path)))
		}
	},
		Entry("of a redirect", "/moved", "/v1/chat/completions", "/moved"),
		Entry("of a loop", "/v1/chat/completions", "/v1/chat/completions"),
	)
})

var _ = DescribeTable("a 400 is kept", func(body string, kept bool) {
	Expect(client.NewAnswer(chat.API, http.StatusBadRequest, body).Keeps()).To(Equal(kept))
},
	Entry(nil, `{"error":{"message":"This model's maximum context length is 8192 tokens"}}`, true),
	Entry(nil, `{"error":{"message":"Invalid schema for function 'a'"}}`, true),
	Entry(nil, `{"error":{"message":"Unsupported value","param":"temperature"}}`, true),
	Entry(nil, `{"error":"Model is not loaded yet"}`, false),
	Entry(nil, `{"error":{"message":"The tool parser is still loading","param":"tools"}}`, false),
	Entry(nil, `{"error":{"message":"Something went wrong","param":"model"}}`, false),
	Entry(nil, `{"error":{"message":"Provider returned error"}}`, false),
	Entry(nil, `<html>Bad Request</html>`, false),
)
