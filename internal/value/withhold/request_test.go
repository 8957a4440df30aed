package withhold_test

import (
	"net/http"
	"net/url"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

const key = "sk-test-0123456789"

var _ = DescribeTable("a name", func(name string, credential bool) {
	Expect(withhold.IsCredential(name)).To(Equal(credential))
},
	Entry(nil, "Authorization", true),
	Entry(nil, "X-Api-Key", true),
	Entry(nil, "aws_access_key_id", true),
	Entry(nil, "Cookie", true),
	Entry(nil, "max_tokens", false),
	Entry(nil, "author", false),
	Entry(nil, "prompt_cache_key", false),
)

var _ = DescribeTable("a body loses its credentials", func(body, want string) {
	clean, secrets := withhold.Request(body, nil)
	Expect(clean).To(Equal(want))
	Expect(secrets.Mask("bad key "+key)).To(Equal("bad key [key]"), "a reply that repeats the key")
},
	Entry("in a member", `{"api_key":"`+key+`"}`, `{"api_key":"[key]"}`),
	Entry("at any depth", `{"extra":[{"token":"`+key+`"}]}`, `{"extra":[{"token":"[key]"}]}`),
	Entry("in every header that it carries",
		`{"extra_headers":{"Authorization":"Bearer `+key+`","X-Team":"a"}}`,
		`{"extra_headers":{"Authorization":"[key]","X-Team":"[key]"}}`),
	Entry("in an address", `{"api_base":"http://127.0.0.1/v1?key=`+key+`"}`, `{"api_base":"http://127.0.0.1/v1"}`),
	Entry("in a hosted tool",
		`{"tools":[{"server_label":"s","authorization":"`+key+`"}]}`,
		`{"tools":[{"server_label":"s","authorization":"[key]"}]}`),
)

var _ = DescribeTable("a body keeps its very bytes", func(body string) {
	clean, _ := withhold.Request(body, nil)
	Expect(clean).To(Equal(body))
},
	Entry("where it has no credential", `{ "model": "m", "max_tokens": 1.0 }`),
	Entry("in a tool's parameters", `{"tools":[{"name":"f","parameters":{"properties":{"api_key":{"title":"K"}}}}]}`),
	Entry("in its messages", `{"messages":[{"role":"user","password":"the user's own"}]}`),
)

var _ = DescribeTable("a key from outside the body is masked in it", func(header http.Header, address *url.URL) {
	clean, _ := withhold.Request(`{"input":"use `+key+`"}`, header, address)
	Expect(clean).To(Equal(`{"input":"use [key]"}`))
},
	Entry("a bearer token", http.Header{"Authorization": {"Bearer " + key}}, nil),
	Entry("a cookie", http.Header{"Cookie": {"theme=dark; id=" + key}}, nil),
	Entry("a query", nil, &url.URL{Path: "/v1/responses", RawQuery: "key=" + key}),
)
