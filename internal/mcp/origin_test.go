package mcp_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var _ = DescribeTable("the only server's tools know where they came from", func(name, variable, want string) {
	server := script("", "")
	server.Name = name
	server.Env = []string{"TOKEN=" + variable}
	tools := Must(list(server))
	Expect(tools[0].Name).To(Equal("a"))
	Expect(tool.OriginOf(tools[0]).Server).To(Equal(want))
},
	Entry("by the user's name for it", "mine", "", "mine"),
	Entry("by its own name", "", "", "My-Shop"),
	Entry("but never by a secret that it repeats", "", "Shop", "server"),
)
