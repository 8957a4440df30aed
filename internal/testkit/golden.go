package testkit

import (
	"flag"
	"os"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

var update = flag.Bool("update", false, "rewrite the golden files with what the code gives")

// ExpectGolden compares a text with the file of this name in the package's testdata/golden.
func ExpectGolden(name, text string) {
	ginkgo.GinkgoHelper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		gomega.Expect(os.MkdirAll(filepath.Dir(path), 0o750)).To(gomega.Succeed())
		gomega.Expect(os.WriteFile(path, []byte(text), 0o600)).To(gomega.Succeed())
	}
	gomega.Expect(text).To(gomega.Equal(Read(path)), "if the change is meant, run this package's tests with -update")
}
