package tokens_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/text/tokens"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "tokens")
}

var _ = DescribeTable("Count", func(text string, want int) { Expect(tokens.Count(text)).To(Equal(want)) },
	Entry("of nothing", "", 0),
	Entry("of common words", "hello world", 2),
	Entry("of a text of several pieces", strings.Repeat(" the", 3000), 3000),
)
