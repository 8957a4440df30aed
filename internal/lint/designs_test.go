package lint_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var _ = DescribeTable("a design is linted", func(paths []string, want ...string) {
	var in lint.Input
	Expect(in.Read(paths, nil)).To(Succeed())
	Expect(in.Sets).To(HaveLen(1))
	Expect(tool.Names(in.Sets[0].Tools)).To(Equal(want))
	Expect(lint.Check(&in, lint.Options{})).To(HaveField("Tools", HaveLen(len(want))))
},
	Entry("alone, by its added tools", []string{"example:shop-design"}, "product", "purchase"),
	Entry("with a suite, by the translated set", []string{"example:shop-design", "example:shop"},
		"search_products", "product", "purchase"),
)
