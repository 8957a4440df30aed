package gemini_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/gemini"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gemini")
}

var api = gemini.API

// extract returns nil for a tool that cannot be read.
func extract(text string) []*tool.Definition {
	var problems document.Problems
	found := tool.Extract(jsonx.MustParse(text), "", problems.In(""))
	if len(problems) > 0 {
		return nil
	}
	return found
}

func sent(r *wire.Request) string {
	_, body := api.Post(r.Append(nil))
	return string(body)
}

func decoded(body string) *wire.Reply {
	GinkgoHelper()
	reply, failure := api.Decode(200, body)
	Expect(failure).NotTo(HaveOccurred())
	return reply
}

// answer writes a response object. reason may be empty.
func answer(parts, reason string) string {
	if reason != "" {
		reason = `,"finishReason":"` + reason + `"`
	}
	return `{"candidates":[{"content":{"role":"model","parts":[` + parts + `]}` + reason + `}]}`
}

func stream(chunks ...string) (body string) {
	for _, chunk := range chunks {
		body += "data: " + chunk + "\r\n\r\n"
	}
	return body
}

const (
	callPart = `{"functionCall":{"name":"f","args":{"a":1}}}`
	hello    = `{"role":"user","parts":[{"text":"hi"}]}`
)
