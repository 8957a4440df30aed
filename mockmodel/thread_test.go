package mockmodel_test

import (
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/mockmodel"
)

var _ = It("continues a thread of Anthropic's that has a system prompt", func() {
	mock := mockmodel.New(nil)
	ask := func(members string) string {
		body := `{"model":"m","max_tokens":99,"messages":[{"role":"user","content":"Hi"}],` + members + `}`
		request := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(body))
		request.Header.Set("anthropic-version", "2023-06-01")
		reply := httptest.NewRecorder()
		mock.ServeHTTP(reply, request)
		Expect(reply.Code).To(Equal(http.StatusOK), reply.Body.String())
		return gjson.Get(reply.Body.String(), "id").Str
	}
	first := ask(`"system":"Be brief.","thread":{"type":"create"}`)
	ask(`"thread":{"type":"continue","previous_message_id":"` + first + `"}`)
})
