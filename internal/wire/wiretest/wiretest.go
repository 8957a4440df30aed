// Package wiretest holds what the specs of every codec share. It assumes that it is called within a spec.
package wiretest

import (
	"net/http"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// Stream makes each datum a server-sent event.
func Stream(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// ExpectCalls checks that a body is a reply with these calls, each under an id of its own, and returns the reply.
// Calls are written as a name and its arguments, with a space between one call and the next.
func ExpectCalls(api *wire.API, body, want string) *wire.Reply {
	ginkgo.GinkgoHelper()
	reply, failure := api.Decode(http.StatusOK, body)
	gomega.Expect(failure).NotTo(gomega.HaveOccurred(), body)
	var calls []string
	ids := map[string]bool{"": true}
	for _, call := range reply.Calls {
		calls = append(calls, call.Name+call.Arguments)
		ids[call.ID] = true
	}
	gomega.Expect(strings.Join(calls, " ")).To(gomega.Equal(want), body)
	gomega.Expect(ids).To(gomega.HaveLen(len(calls)+1), body)
	return reply
}
