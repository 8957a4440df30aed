package responses_test

import (
	"net/http"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
	"github.com/tooltrial/tooltrial/internal/wire/wiretest"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "responses")
}

const (
	item      = `{"type":"function_call","id":"i","call_id":"a","name":"f","arguments":"{\"x\":1}"}`
	other     = `{"type":"function_call","call_id":"b","name":"g","arguments":"{}"}`
	itemDone  = `{"type":"response.output_item.done","output_index":0,"item":` + item + `}`
	otherDone = `{"type":"response.output_item.done","output_index":1,"item":` + other + `}`
	completed = `{"type":"response.completed","response":{"output":[` + item + `]}}`
)

var _ = DescribeTable("a server that bends the protocol", func(body, calls string, repairs ...string) {
	Expect(wiretest.ExpectCalls(responses.API, body, calls).Repairs).To(ConsistOf(repairs))
},
	Entry("not at all", wiretest.Stream(itemDone, completed), `f{"x":1}`),
	Entry("a final output with one of two calls",
		wiretest.Stream(itemDone, otherDone, completed),
		`f{"x":1} g{}`, "empty_final_output"),
	Entry("an empty final output",
		wiretest.Stream(itemDone, `{"type":"response.completed","response":{"status":"completed","output":[]}}`),
		`f{"x":1}`, "empty_final_output"),
	Entry("an item never closed",
		wiretest.Stream(
			`{"type":"response.function_call_arguments.delta","item_id":"i","output_index":0,"delta":"{\"x\":"}`,
			completed),
		`f{"x":1}`, "item_never_closed"),
)

var _ = DescribeTable("what is no answer", func(body string, class wire.Class) {
	_, failure := responses.API.Decode(http.StatusOK, body)
	Expect(failure).To(HaveField("Class", class))
},
	Entry("a stream with no end",
		wiretest.Stream(`{"type":"response.output_item.done","item":`+item+`}`), wire.BrokenReply),
	Entry("an empty body", "", wire.BrokenReply),
)
