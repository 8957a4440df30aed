package document_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "document")
}

var _ = DescribeTable("YAML reads as its author meant", func(text, want string) {
	v, err := document.Parse("f.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	Expect(v.String()).To(Equal(want))
},
	Entry("what JSON would not call a number is text", `[01234, 2031-03-01, NO, 0x1F, 1_000]`,
		`["01234","2031-03-01","NO","0x1F","1_000"]`),
	Entry("numbers keep their spelling", `[1.50, 1e3, -.5]`, `[1.50,1e3,-0.5]`),
	Entry("null and booleans", `[~, Null, TRUE, False]`, `[null,null,true,false]`),
	Entry("quotes and !!str make text", `["1", 'true', !!str 2]`, `["1","true","2"]`),
	Entry("a mapping's own keys win a merge", `[&a {x: 1, y: 2}, {<<: *a, y: 3}]`, `[{"x":1,"y":2},{"y":3,"x":1}]`),
)

var _ = DescribeTable("a mistake has its place", func(file, text, want string) {
	_, err := document.Parse(file, []byte(text))
	Expect(err).To(MatchError(HavePrefix(file + want)))
},
	Entry(nil, "f.yaml", "a: 1\na: 2", `:2:1: the key "a" is given twice`),
	Entry(nil, "f.yaml", "a: order #7", `:1:4: YAML drops "#7"`),
	Entry(nil, "f.yaml", "a: 1e9999", `:1:4: the exponent`),
	Entry(nil, "f.yaml", "<<: 1", `:1:5: << merges mappings`),
	Entry(nil, "F.JSON", "{}\n{}", `:2:1: more text follows`),
)

var _ = DescribeTable("text is decoded", func(saved string) {
	Expect(io.ReadAll(document.Decoded(strings.NewReader(saved)))).To(BeEquivalentTo("é"))
},
	Entry("from UTF-8", "é"),
	Entry("with a byte order mark", "\uFEFFé"),
	Entry("from UTF-16LE", "\xFF\xFE\xE9\x00"),
	Entry("from UTF-16BE", "\xFE\xFF\x00\xE9"),
)

var _ = It("reads JSON Lines past a bad line", func() {
	var problems document.Problems
	values := slices.Collect(document.Lines([]byte("1\r\n\n  x\n[2]"), problems.In("f")))
	Expect(values).To(HaveLen(2))
	Expect(values[1].Items[0].Position).To(Equal(jsonx.Position{Line: 4, Column: 1}))
	Expect(problems.Err()).To(MatchError(HavePrefix("f:3:3: ")))
})

var _ = DescribeTable("a file given by mistake is named", func(text, want string) {
	root, _ := document.Parse("f.yaml", []byte(text))
	Expect(document.Mistaken("f.yaml", []byte(text), root, "a suite")).To(MatchError(ContainSubstring(want)))
},
	Entry(nil, "# nothing\n", "the file is empty"),
	Entry(nil, "{openapi: 3, paths: {}}", "an OpenAPI document"),
	Entry(nil, "{log: {entries: []}}", "a HAR capture"),
	Entry(nil, "{prompts: [], tests: []}", "a promptfoo configuration"),
	Entry(nil, "{mcpServers: {}}", "a list of MCP servers"),
)
