package display_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/text/display"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "display")
}

var _ = DescribeTable("a table is printed", func(change func(*display.Table) *display.Table, want ...string) {
	table := &display.Table{Head: []string{"tool", "note", "n"}, Labels: 2}
	table.Add("a\x1b", "", "10")
	table.Add("b", "", "")
	var out strings.Builder
	Expect(change(table).Write(&out)).To(Succeed())
	var lines []string
	for line := range strings.Lines(out.String()) {
		if !strings.Contains(line, "─") {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	Expect(lines).To(Equal(want))
},
	Entry("without its empty columns", (*display.Table).WithoutEmptyColumns, "tool n", `a\x1b 10`, "b –"),
	Entry("with a count of the rows left out", func(t *display.Table) *display.Table { return t.Limit(1) },
		"tool note n", `a\x1b 10`, "… and 1 more"),
)

var _ = DescribeTable("Wrap breaks", func(text string, want ...string) {
	Expect(display.Wrap(text, 4)).To(Equal(want))
},
	Entry("between words", "abc def", "abc", "def"),
	Entry("wide characters by their width", "北京天气", "北京", "天气"),
)
