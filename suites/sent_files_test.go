package suites_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

const (
	png = "\x89PNG\r\n\x1a\npixels"
	pdf = "%PDF-1.7 pages"
)

var _ = Describe("a file that a suite sends", func() {
	var folder string
	put := func(name, content string) string {
		path := filepath.Join(folder, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
		return path
	}
	parse := func(text string) (*suites.Suite, error) {
		return suites.Parse(filepath.Join(folder, "s.yaml"), []byte(text), nil)
	}
	prompted := func(path string) (*suites.Suite, error) {
		return parse("system: {file: '" + path + "'}\ncases: [{prompt: hi, expect: []}]")
	}
	showing := func(part string) (*suites.Suite, error) {
		return parse("cases: [{id: a, messages: [{role: user, content: [" + part + "]}], expect: []}]")
	}
	BeforeEach(func() {
		// The folders above the suite may have any name.
		folder = filepath.Join(GinkgoT().TempDir(), ".ci", "suite")
		for _, name := range []string{"../outside.md", ".env", ".git/notes.md", "keys.json", "text.png"} {
			put(name, "private")
		}
		put("../outside.png", png)
		put("shots/a.jpg", png)
		put("a.pdf", pdf)
	})

	DescribeTable("is the system prompt", func(content string) {
		path := put("prompts/p.md", content)
		suite := Must(prompted(`prompts\p.md`))
		Expect(suite.Cases[0].System).To(Equal("Be brief.\n北京\n"))
		Expect(suite.Files()).To(ConsistOf(path))
	},
		Entry("as it is", "Be brief.\n北京\n"),
		Entry("saved on Windows", "\uFEFFBe brief.\r\n北京\r\n"),
		Entry("in UTF-16", utf16LE("Be brief.\r\n北京\r\n")),
	)

	It("is found beside the suite for a spreadsheet elsewhere, and a case may have its own", func() {
		put("p.md", "ours")
		put("own.txt", "its own")
		put("sheets/p.md", "another")
		put("sheets/c.csv", "prompt,tool\nhello,none\n")
		suite := Must(parse("system: {file: p.md}\n" +
			"cases: [sheets/c.csv, {prompt: hi, system: {file: own.txt}, expect: []}]"))
		Expect(suite.Cases).To(HaveExactElements(HaveField("System", "ours"), HaveField("System", "its own")))
	})

	DescribeTable("is refused as a prompt, also through a link", func(path, reason string) {
		put("empty.md", " \n")
		put("large.md", strings.Repeat("a", 1<<20+1))
		Expect(os.Symlink(path, filepath.Join(folder, "link.md"))).To(Succeed())
		for _, written := range []string{path, "link.md"} {
			Expect(prompted(written)).Error().To(MatchError(MatchRegexp(`s.yaml:1:16: cannot send .*` + reason)))
		}
	},
		EntryDescription("%s: %s"),
		Entry(nil, "../outside.md", "below its own folder"),
		Entry(nil, "shots/../../outside.md", "below its own folder"),
		Entry(nil, ".env", "starts with a dot"),
		Entry(nil, ".git/notes.md", "starts with a dot"),
		Entry(nil, "keys.json", "ends in one of .md"),
		Entry(nil, "shots", "not a regular file"),
		Entry(nil, "missing.md", "no such file"),
		Entry(nil, "empty.md", "empty"),
		Entry(nil, "large.md", "limit of 1 MiB"),
	)

	image := `"data:image/png;base64,` + base64.StdEncoding.EncodeToString([]byte(png)) + `"`
	document := `"data:application/pdf;base64,` + base64.StdEncoding.EncodeToString([]byte(pdf)) + `"`
	DescribeTable("goes into its message, with the type of its content", func(part, want string) {
		Expect(string(Must(showing(part)).Cases[0].Messages[0])).To(ContainSubstring(want))
	},
		EntryDescription("%[1]s"),
		Entry(nil, `{type: image_url, image_url: {url: shots/a.jpg, detail: low}}`, `{"url":`+image+`,"detail":"low"}`),
		Entry(nil, `{type: image_url, image_url: ./shots/a.jpg}`, `"image_url":{"url":`+image),
		Entry(nil, `{type: input_image, image_url: shots/a.jpg}`, `"image_url":`+image),
		Entry(nil, `{type: file, file: {file_data: a.pdf}}`, `{"file_data":`+document+`,"filename":"a.pdf"}`),
		Entry(nil, `{type: input_file, filename: b.pdf, file_data: a.pdf}`, `"b.pdf","file_data":`+document),
	)

	DescribeTable("is not looked for behind", func(url string) {
		suite := Must(showing(`{type: image_url, image_url: {url: "` + url + `"}}`))
		Expect(string(suite.Cases[0].Messages[0])).To(ContainSubstring(`"` + url + `"`))
		Expect(suite.Files()).To(BeEmpty())
	},
		Entry("a URL", "https://example.com/a.png"),
		Entry("a data URL", "data:image/png;base64,AAAA"),
		Entry("bare base 64", "/9j/4AAQSkZJRg=="),
	)

	DescribeTable("is refused as an image", func(path, reason string) {
		_, err := showing(`{type: image_url, image_url: {url: "` + path + `"}}`)
		Expect(err).To(MatchError(ContainSubstring(reason)))
	},
		EntryDescription("%s: %s"),
		Entry(nil, "text.png", "not a PNG"),
		Entry(nil, "a.pdf", "not a PNG"),
		Entry(nil, "../outside.png", "below its own folder"),
		Entry(nil, "missing.png", "no such file"),
	)
})

var _ = DescribeTable("credentials that a suite names are neither sent nor shown", func(key, name, content string) {
	text := "{" + key + ": '" + Write(name, content) + "'}"
	_, err := suites.Parse("s.yaml", []byte(text), nil)
	Expect(err).To(MatchError(And(ContainSubstring(name), Not(ContainSubstring("swordfish")))))
},
	EntryDescription("%[1]s: %[2]s"),
	Entry(nil, "tools", "account.json", `{"type": "service_account", "private_key": "swordfish"}`),
	Entry(nil, "tools", "config.json", `{"auths": {"a": {"auth": "swordfish"}}}`),
	Entry(nil, "distractors", ".env", "KEY=swordfish\n"),
	Entry(nil, "cases", "logins.csv", "name,password\na,swordfish\n"),
)
