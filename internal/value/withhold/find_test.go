package withhold_test

import (
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var _ = DescribeTable("a conversation's text", func(text, want string) {
	var finder withhold.Finder
	finder.Scan(text)
	if len(finder.Found) > 0 {
		text = withhold.NewStandIns(finder.Found, false).Text(text)
	}
	Expect(text).To(Equal(want))
},
	Entry(nil, "My password is hunter22, thanks", "My password is masked-password-1, thanks"),
	Entry(nil, "My password is wrong. The password reset failed", "My password is wrong. The password reset failed"),
	Entry(nil, "{'user': 'ann', 'password': 'open sesame'}", "{'user': 'ann', 'password': 'masked-password-1'}"),
	Entry(nil, `{"newPassword":"password","note":"passwords"}`,
		`{"newPassword":"masked-password-1","note":"passwords"}`),
	Entry(nil, `{"pin":1234,"count":91234}`, `{"pin":4991,"count":91234}`),
	Entry(nil, `{"token":"ETH","next_page_token":"a1b2c3d4e5f6g7"}`,
		`{"token":"ETH","next_page_token":"a1b2c3d4e5f6g7"}`),
	Entry(nil, `{"body":"{\"api_key\":\"abc\"}"}`, `{"body":"{\"api_key\":\"masked-key-1\"}"}`),
	Entry(nil, "Use postgres://ann:s3cr3t@db/shop", "Use postgres://ann:masked-key-1@db/shop"),
	Entry(nil, "Pay 5555-5555-5555-4444 (5555555555554444)", "Pay 4999-0000-0000-0001 (4999000000000001)"),
	Entry(nil, "Amex 3782 822463 10005.", "Amex 4999 000000 00001."),
	Entry(nil, "Order 4111111111111112 at 1767225600000", "Order 4111111111111112 at 1767225600000"),
	Entry(nil, "It weighs 0.4111111111111111", "It weighs 0.4111111111111111"),
	Entry(nil, "A task-management-and-planning app", "A task-management-and-planning app"),
	Entry(nil, "It is AKIA"+"Q3EGRTWZ5XJ7PL2M.", "It is masked-key-1."),
)

var _ = DescribeTable("an expression is only a shape", func(expression string, want bool) {
	Expect(withhold.IsShape(expression)).To(Equal(want))
},
	Entry(nil, `\d{16}`, true), Entry(nil, `[\w.]+@[\w.]+`, true), Entry(nil, `ID-\d+`, true),
	Entry(nil, `Ann`, false), Entry(nil, `Ann\s+Lee`, false), Entry(nil, `\d+|Ann`, false),
	Entry(nil, `hunter\d+`, false),
)

var _ = It("a writer masks a key wherever the writes divide it", func() {
	GinkgoT().Setenv("SHOP_API_KEY", "k3y-0123456789")
	const text = "a k3y-0123456789 and k3y-0"
	for at := range len(text) {
		var out strings.Builder
		w := withhold.NewWriter(&out)
		Expect(io.WriteString(w, text[:at])).To(Equal(at))
		Expect(io.WriteString(w, text[at:])).To(Equal(len(text) - at))
		Expect(w.Flush()).To(Succeed())
		Expect(out.String()).To(Equal("a [key] and k3y-0"))
	}
})
