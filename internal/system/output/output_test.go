package output_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/system/output"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "output")
}

var _ = Describe("in a folder with the file old", func() {
	BeforeEach(func() {
		GinkgoT().Chdir(GinkgoT().TempDir())
		Expect(output.WriteBytes("old", []byte("before"))).To(Succeed())
	})

	DescribeTable("Guard changes nothing, and", func(outputs, inputs []string, want OmegaMatcher) {
		Expect(output.Guard(outputs, inputs)).To(want)
		Expect(os.ReadDir(".")).To(HaveLen(1))
		Expect(os.ReadFile("old")).To(BeEquivalentTo("before"))
	},
		Entry("allows old, new and empty paths", []string{"old", "new", ""}, nil, Succeed()),
		Entry("refuses an input", []string{"./old"}, []string{"old"}, MatchError(ContainSubstring("the input old"))),
		Entry("refuses an output twice", []string{"new", "./new"}, nil, MatchError(ContainSubstring("another output"))),
		Entry("refuses a missing folder", []string{"no/new"}, nil, MatchError(HavePrefix("cannot write no/new"))),
	)

	DescribeTable("a Lazy file", func(text, want string) {
		file := &output.Lazy{Path: "old"}
		if text != "" {
			Expect(file.Write([]byte(text))).To(Equal(len(text)))
		}
		Expect(file.Close()).To(Succeed())
		Expect(os.ReadFile("old")).To(BeEquivalentTo(want))
	},
		Entry("stays if nothing is written", "", "before"),
		Entry("is replaced by the first bytes", "x", "x"),
	)

	DescribeTable("a Held file", func(path string, release bool, want string) {
		file, err := output.Hold(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(file.Write([]byte("x"))).To(Equal(1))
		if release {
			Expect(file.Release()).To(Succeed())
		}
		Expect(file.Close()).To(Succeed())
		Expect(os.ReadFile(path)).To(BeEquivalentTo(want))
	},
		Entry("keeps the older one", "old", false, "before"),
		Entry("until it is released", "old", true, "x"),
		Entry("does not wait with nothing to lose", "new", false, "x"),
	)

	It("lets one run at a time claim a file", func() {
		unlock, err := output.Claim("old", "./old")
		Expect(err).NotTo(HaveOccurred())
		Expect(output.Claim("old")).Error().To(MatchError(output.ErrBusy))
		unlock()
		unlock, err = output.Claim("old")
		Expect(err).NotTo(HaveOccurred())
		unlock()
	})
})
