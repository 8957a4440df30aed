package jsonl_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonl"
)

func TestJSONL(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "jsonl")
}

// read writes each line as: number [offset,end) text.
func read(r io.Reader, limit int) []string {
	var lines []string
	for line, err := range jsonl.Lines(r, limit) {
		text := fmt.Sprintf("%d [%d,%d) %s", line.Number, line.Offset, line.End, line.Text)
		switch {
		case err != nil:
			text = fmt.Sprintf("%d %s! %v", line.Number, line.Text, err)
		case !line.Ended:
			text += " (unended)"
		}
		lines = append(lines, text)
	}
	return lines
}

var _ = Describe("Lines", func() {
	const tooLong = "! the line is longer than the limit of 8 bytes"
	long := strings.Repeat("x", 200_000)

	DescribeTable("with a limit of 8 bytes",
		func(text string, want ...string) {
			Expect(read(strings.NewReader(text), 8)).To(HaveExactElements(want))
			Expect(read(iotest.OneByteReader(strings.NewReader(text)), 8)).To(HaveExactElements(want))
		},
		Entry("nothing", ""),
		Entry("lines with their places", "a\nbc\n", "1 [0,2) a", "2 [2,5) bc"),
		Entry("CRLF", "a\r\nb\r\n", "1 [0,3) a", "2 [3,6) b"),
		Entry("blank lines are counted and skipped", "\n \t\r\na\n ", "3 [5,7) a"),
		Entry("leading space stays", "  a\n", "1 [0,4)   a"),
		Entry("a last line with no end", "a\nb", "1 [0,2) a", "2 [2,3) b (unended)"),
		Entry("a line at the limit", "1234567\n", "1 [0,8) 1234567"),
		Entry("a line past it, and the next", "12345678\na\n", "1 "+tooLong, "2 [9,11) a"),
		Entry("a line far past it, and the next", long+"\na\n", "1 "+tooLong, "2 [200001,200003) a"),
	)

	It("joins a line that is longer than its buffer", func() {
		Expect(read(strings.NewReader(long+"y\na\n"), 1<<20)).To(
			HaveExactElements("1 [0,200002) "+long+"y", "2 [200002,200004) a"))
	})

	It("refuses a long line without reading it to its end", func() {
		input := strings.NewReader(long)
		for _, err := range jsonl.Lines(input, 8) {
			Expect(err).To(Equal(&jsonl.TooLongError{Limit: 8}))
			break
		}
		Expect(input.Len()).To(BeNumerically(">", 0))
	})

	DescribeTable("gives the reader's error once",
		func(text string, want ...string) {
			input := io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("lost")))
			Expect(read(input, 8)).To(HaveExactElements(want))
		},
		Entry("inside a line", "a\nb", "1 [0,2) a", "2 b! lost"),
		Entry("between lines", "a\n", "1 [0,2) a", "2 ! lost"),
		Entry("inside a line that is too long", long, "1 "+tooLong, "1 ! lost"),
	)
})
