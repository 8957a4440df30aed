package suites_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/suites"
)

// listed returns the lines of the code block in a type's comment, without their remarks.
func listed(name string) []string {
	source, err := os.ReadFile("suite.go")
	Expect(err).NotTo(HaveOccurred())
	block := regexp.MustCompile(`((?://\t.*\n)+)(?://.*\n)*type ` + name + ` =`).FindSubmatch(source)
	Expect(block).NotTo(BeNil())
	var lines []string
	for line := range strings.Lines(string(block[1])) {
		code, _, _ := strings.Cut(strings.TrimPrefix(line, "//"), "//")
		lines = append(lines, strings.Join(strings.Fields(code), " "))
	}
	return lines
}

// go doc shows nothing of an internal type, so the alias's comment has to.
var _ = Describe("an alias's comment", func() {
	It("lists the fields of Tool, which has no methods", func() {
		var fields []string
		for field := range reflect.TypeFor[suites.Tool]().Fields() {
			if field.IsExported() {
				fields = append(fields, field.Name+" "+field.Type.String())
			}
		}
		Expect(listed("Tool")).To(Equal(fields))
		Expect(reflect.TypeFor[*suites.Tool]().NumMethod()).To(BeZero())
	})

	It("lists the methods of Matcher", func() {
		var methods []string
		for method, bound := range reflect.ValueOf(new(suites.Matcher)).Methods() {
			methods = append(methods, method.Name+strings.TrimPrefix(bound.Type().String(), "func"))
		}
		documented := strings.ReplaceAll(strings.Join(listed("Matcher"), "\n"), "...any", "...interface {}")
		Expect(strings.Split(documented, "\n")).To(ConsistOf(methods))
	})
})
