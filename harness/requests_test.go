package harness_test

import (
	"context"
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Users' recordings are found by these bytes, so a change to a golden file here loses them.
var _ = DescribeTable("the bytes of requests are pinned", func(api string) {
	server := Serve(mockmodel.New(nil))
	plain := harness.Model{Name: "plain", BaseURL: server.URL, API: api}
	streamed := harness.Model{Name: "streamed", BaseURL: server.URL, API: api, Stream: true}
	streamed.Params = map[string]json.RawMessage{"temperature": []byte("0.50")}
	suite := Must(load.File("testdata/requests.yaml", nil))
	options := &harness.Options{Models: []harness.Model{plain, streamed}, Concurrency: 1}

	run := Must(harness.Run(context.Background(), options, suite))

	Expect(run.Trials).To(HaveEach(HaveField("Error", BeNil())))
	ExpectGolden(api+".jsonl", strings.Join(server.Requests(), "\n")+"\n")
},
	Entry("on Chat Completions", "chat"),
	Entry("on Responses", "responses"),
	Entry("on Anthropic's Messages", "anthropic"),
	Entry("on Gemini's generateContent", "gemini"),
)
