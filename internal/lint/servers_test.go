package lint_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("among several servers, lint finds", func(text string, want ...string) {
	Expect(rules(text)).To(ConsistOf(want))
},
	Entry("nothing in namesakes that do different things", `[
  {name: wiki__search, description: Look through the handbook.}, {name: mail__search, description: Find messages.}]`),
	Entry("namesakes that do the same", `[
  {name: a__search, description: Search the web.}, {name: b__search, description: Search the web.}]`, "look-alike"),
	Entry("nothing where a tool names its sibling without the prefix", `[
  {name: fs__get_file, description: Read a file. For a link use read_file.},
  {name: fs__read_file, description: Read a file.}]`),
	Entry("nothing in servers of different styles", `[
  {name: a__book_table, description: Reserve a seat.,
   parameters: {type: object, properties: {a_b: {description: First.}}}},
  {name: b__sendMail, description: Write to someone.,
   parameters: {type: object, properties: {cD: {description: Other.}}}}]`),
	Entry("styles mixed in one server", `[
  {name: a__book_table, description: Reserve a seat.}, {name: a__sendMail, description: Write to someone.}]`,
		"naming-style"),
	Entry("no danger in a server's name", `[{name: pay__list_plans, description: Show the tariffs.}]`),
	Entry("a description that repeats the bare name", `[{name: a__book_table, description: Book table}]`,
		"tool-description"),
)
