package stable_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "stable")
}

// The values are SHA-256 over each text's length and bytes, worked out apart from this code.
var _ = DescribeTable("Hash never changes", func(want string, texts ...string) {
	Expect(stable.Hash(texts...)).To(Equal(want))
},
	Entry("for no text", "e3b0c44298fc1c14"),
	Entry("for one", "9caccc24b5d7e06c", "ab"),
	Entry("for the same bytes in two", "3c9d591045bc8876", "a", "b"),
)
