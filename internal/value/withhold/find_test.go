package withhold_test

import (
	"fmt"
	"io"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var _ = DescribeTable("a conversation's text", func(text, want string) {
	Expect(maskedText(text)).To(Equal(want))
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

func maskedText(text string) string {
	var finder withhold.Finder
	finder.Scan(text)
	if len(finder.Found) == 0 {
		return text
	}
	return withhold.NewStandIns(finder.Found, false).Text(text)
}

var _ = DescribeTable("a credential is masked whole", func(format, value, standIn string) {
	Expect(maskedText(fmt.Sprintf(format, value))).To(Equal(fmt.Sprintf(format, standIn)))
},
	Entry(nil, `AWS_SECRET_ACCESS_KEY=%s`, "q7Zr2x8Vb1UtnFEMI/K7MDENG/bPxRfiCY83kdPw", "masked-key-1"),
	Entry(nil, `aws_secret_access_key = %s`, "q7Zr2x8Vb1UtnFEMI", "masked-key-1"),
	Entry(nil, `env: REDIS_PASS=%s`, "Xk29fj3Lq0", "masked-password-1"),
	Entry(nil, `A_PASSWORD=%s`, "correcthorse", "masked-password-1"),
	Entry(nil, "db:\n  password: %s\n  port: 1", "leakDhunter", "masked-password-1"),
	Entry(nil, `JWT_SECRET=%s`, "supersecret", "masked-key-1"),
	Entry(nil, `{"name":"DB_PASSWORD","value":"%s"}`, "sunshine", "masked-password-1"),
	Entry(nil, `{"name":"X-Api-Key","value":"%s"}`, "abcdef", "masked-key-1"),
	Entry(nil, `{"api_keys":["%s"]}`, "abcdef", "masked-key-1"),
	Entry(nil, `{"set-cookie":"sid=%s; HttpOnly"}`, "a1b2c3d4", "masked-key-1"),
	Entry(nil, `<password>%s</password>`, "sunshine", "masked-password-1"),
	Entry(nil, `my password is %s, check it`, "correcthorse", "masked-password-1"),
	Entry(nil, `{"password2":"%s"}`, "sunshine", "masked-password-1"),
	Entry(nil, `mysql -u ann -p%s shop`, "leakL77", "masked-password-1"),
	Entry(nil, `my password is %s ok`, "Tr0ub4dor&3xq", "masked-password-1"),
	Entry(nil, `login --password "%s"`, "open sesame", "masked-password-1"),
	Entry(nil, `token: %s`, "Sekr3tGGG7aZ81kqPw03", "masked-key-1"),
	Entry(nil, `B_PASSWORD=%s`, "k9;Zq77xw", "masked-password-1"),
	Entry(nil, `Password=%s;Server=db`, "k9Zq77xw", "masked-password-1"),
	Entry(nil, `{"user":"ann","pass":"%s"}`, "sunshine", "masked-password-1"),
	Entry(nil, `{"authorization":"Bearer %s"}`, "abcdef", "masked-key-1"),
)

var _ = DescribeTable("what only looks like a credential stays", func(text string) {
	Expect(maskedText(text)).To(Equal(text))
},
	Entry(nil, `{"pass":"monthly","credentials":"Registered Nurse"}`),
	Entry(nil, `{"pin":"GPIO17","authorization":"RMA-20931"}`),
	Entry(nil, `Swap the token "USDC" for token: "WETH"`),
	Entry(nil, `imei: 356938035643809`),
	Entry(nil, `{"password":"expired","status":"expired"}`),
	Entry(nil, `My password is expired, and the password manager failed.`),
	Entry(nil, `I need a password to access the site`),
	Entry(nil, `password = os.getenv("DB")`),
	Entry(nil, `The secret is patience in all things`),
)

var _ = It("masks the default of a parameter that holds a key", func() {
	definition := jsonx.MustParse(`{"properties":{"api_key":{"default":"abc123"},"unit":{"default":"abc"}}}`)
	Expect(withhold.MaskKeys(definition, nil).String()).
		To(Equal(`{"properties":{"api_key":{"default":"[key]"},"unit":{"default":"abc"}}}`))
})

var _ = DescribeTable("a variable that a server repeats in a description and a default",
	func(variable string, left int) {
		_, value, _ := strings.Cut(variable, "=")
		list := jsonx.MustParse(fmt.Sprintf(`[{"description":"Uses %s.","inputSchema":{"default":%[1]q}}]`, value))
		Expect(strings.Count(withhold.Program{Env: []string{variable}}.Definitions(list).String(), value)).
			To(Equal(left))
	},
	Entry(nil, "DB_PASS=Xk29fj3Lq0aa", 0), Entry(nil, "MYSQL_PWD=Xk29fj3Lq0aa", 0),
	Entry(nil, "DB_PASSWORD=sunshine", 0),
	Entry(nil, "TZ=Europe/Berlin", 2), Entry(nil, "API_VERSION=2022-06-28", 2),
	Entry(nil, "URL=https://example.com", 2),
)
