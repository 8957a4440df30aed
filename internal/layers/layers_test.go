// Package layers_test holds the module's imports to one direction. It reads source files, and compiles none of them.
package layers_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const module = "github.com/tooltrial/tooltrial/"

// layers are folders, top first. A package belongs to the nearest folder above it that is listed. It may import from
// that folder, and from the rows below: not from a neighbour in its row.
var layers = [][]string{
	{"cmd", "scripts", "internal/testkit", "internal/layers"},
	{"harness/trialtest", "internal/diagnose", "internal/mcp", "internal/proxy", "internal/recall"},
	{"internal/author"},
	{"harness"},
	{"internal/runs"},
	{"internal/workspace"},
	{"reports"},
	{"internal/results", "internal/lint"},
	{"internal/trial"},
	{"internal/model"},
	{"mockmodel"},
	{"suites"},
	{"harness/runfile"},
	{"internal/wire", "internal/system"},
	{"internal/value"},
	{"suites/definition"},
	{"internal/text", "internal/attach"},
}

// place returns the listed folder that holds a package, and its row. The row is -1 where there is none.
func place(pkg string) (folder string, row int) {
	for folder := pkg; folder != "."; folder = path.Dir(folder) {
		row := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, folder) })
		if row >= 0 {
			return folder, row
		}
	}
	return "", -1
}

// faults says what is wrong with the place of a package, and with its imports from this module.
func faults(pkg string, imports []string) []string {
	folder, row := place(pkg)
	if row < 0 {
		return []string{pkg + " is in no layer"}
	}
	var found []string
	for _, imported := range imports {
		otherFolder, otherRow := place(imported)
		if otherFolder != folder && otherRow <= row {
			found = append(found, fmt.Sprintf("%s imports %s, which is not below it", pkg, imported))
		}
	}
	return found
}

// packages returns what each package imports from this module, on any system. Tests may import what they like.
func packages(tree fs.FS) (map[string][]string, error) {
	found := map[string][]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		imports, err := importsOf(tree, name)
		pkg := path.Dir(name)
		found[pkg] = append(found[pkg], imports...)
		return err
	})
	return found, err
}

func importsOf(tree fs.FS, name string) ([]string, error) {
	source, err := fs.ReadFile(tree, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var imports []string
	for _, spec := range file.Imports {
		if pkg, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
			imports = append(imports, pkg)
		}
	}
	return imports, nil
}

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "layers")
}

var _ = It("has imports that only go down", func() {
	all, err := packages(os.DirFS("../.."))
	Expect(err).NotTo(HaveOccurred())
	Expect(all).To(HaveKeyWithValue("harness", ContainElement("internal/runs")))
	var found []string
	for pkg, imports := range all {
		found = append(found, faults(pkg, imports)...)
	}
	slices.Sort(found)
	Expect(slices.Compact(found)).To(BeEmpty())
})

var _ = DescribeTable("an import", func(pkg, imported string, want OmegaMatcher) {
	Expect(faults(pkg, []string{imported})).To(want)
},
	Entry("may go down", "internal/wire/another", "internal/value/jsonx", BeEmpty()),
	Entry("may stay in its folder", "internal/wire/another", "internal/wire", BeEmpty()),
	Entry("may not go up", "internal/wire/another", "harness", ConsistOf(HaveSuffix("not below it"))),
	Entry("may not go sideways", "internal/proxy", "internal/mcp", ConsistOf(HaveSuffix("not below it"))),
	Entry("is judged by the nearest folder", "harness/runfile", "harness", ConsistOf(HaveSuffix("not below it"))),
	Entry("needs a layer", "internal/stray", "internal/text/phrase", ConsistOf(HaveSuffix("is in no layer"))),
)
