package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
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

	It("leaves a file as it was where writing fails", func() {
		for _, path := range []string{"old", "new"} {
			Expect(output.Write(path, func(w io.Writer) error {
				_, _ = io.WriteString(w, "half")
				return errors.New("no space left")
			})).To(MatchError(ContainSubstring("no space left")))
		}
		Expect(os.ReadFile("old")).To(BeEquivalentTo("before"))
		Expect("new").NotTo(BeAnExistingFile())
		Expect(filepath.Glob(".*")).To(BeEmpty())
	})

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
