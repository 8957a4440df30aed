package layers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// leaks returns the internal names that a file's exported declarations show.
func leaks(name string, source any) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	Expect(err).NotTo(HaveOccurred())
	var internal []string
	for _, imported := range file.Imports {
		if target := strings.Trim(imported.Path.Value, `"`); strings.Contains(target, "/internal/") {
			internal = append(internal, path.Base(target))
		}
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			node.Body = nil
			return node.Recv == nil || isExported(node.Recv.List[0].Type)
		case *ast.SelectorExpr:
			if from, isName := node.X.(*ast.Ident); isName && slices.Contains(internal, from.Name) {
				found = append(found, name+": "+from.Name+"."+node.Sel.Name)
			}
		}
		return true
	})
	return found
}

func isExported(receiver ast.Expr) bool {
	if pointer, isPointer := receiver.(*ast.StarExpr); isPointer {
		receiver = pointer.X
	}
	name, isName := receiver.(*ast.Ident)
	return isName && name.IsExported()
}

var _ = Describe("a public package", func() {
	It("shows no type that a user cannot name", func() {
		all, err := packages(os.DirFS("../.."))
		Expect(err).NotTo(HaveOccurred())
		var found []string
		for _, pkg := range slices.Sorted(maps.Keys(all)) {
			if strings.Contains(pkg, "internal") || strings.HasPrefix(pkg, "cmd") || strings.HasPrefix(pkg, "scripts") {
				continue
			}
			files, _ := filepath.Glob(filepath.Join("../..", pkg, "*.go"))
			for _, file := range files {
				if !strings.HasSuffix(file, "_test.go") {
					found = append(found, leaks(file, nil)...)
				}
			}
		}
		Expect(slices.Compact(found)).To(BeEmpty())
	})

	It("would be found out", func() {
		const source = `package p; import "m/internal/x"; type A = x.A; type B struct{ C x.C; d x.D }; func e(x.E) {}`
		Expect(leaks("p.go", source)).To(ConsistOf("p.go: x.A", "p.go: x.C"))
	})
})
