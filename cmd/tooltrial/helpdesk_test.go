package main

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var (
	// quotedTable is a lone command, and the rows of the table below it.
	quotedTable = regexp.MustCompile("```sh\ntooltrial (.*)\n```\n\n\\|.*\n\\|.*\n((?:\\|.*\n)+)")
	columnGap   = regexp.MustCompile(` {2,}`)
	printedRow  = regexp.MustCompile(`(?m)^ +\S+ {2,}.*\d%.*$`)
)

// printedRows gathers the cells of a report's tables by the first of their row.
func printedRows(report string) map[string][]string {
	rows := map[string][]string{}
	for _, line := range printedRow.FindAllString(report, -1) {
		cells := columnGap.Split(strings.TrimSpace(line), -1)
		rows[cells[0]] = append(rows[cells[0]], cells[1:]...)
	}
	return rows
}

var _ = It("the manual's tables of the help desk hold what their replays print, with no row left out", func() {
	tables := quotedTable.FindAllStringSubmatch(Read(Root("docs", "methods.md")), -1)
	Expect(tables).To(HaveLen(5))
	for _, table := range tables {
		printed := printedRows(string(tooltrial(GinkgoT().TempDir(), strings.Fields(table[1])...).Out.Contents()))
		Expect(printed).To(HaveLen(strings.Count(table[2], "\n")), table[1])
		for row := range strings.Lines(table[2]) {
			cells := strings.Split(strings.Trim(row, "| \n"), " | ")
			Expect(printed[cells[0]]).To(ContainElements(cells[1:]), row)
		}
	}
})

var _ = It("the README shows the start of the help desk's audit as its replay prints it", func() {
	shown := regexp.MustCompile("(?s)```text\n(.*?)```").FindStringSubmatch(Read(Root("README.md")))[1]
	replay := tooltrial(GinkgoT().TempDir(), "audit", "example:helpdesk", "--replay", "example:helpdesk-audit")
	Expect(string(replay.Out.Contents())).To(HavePrefix(shown))
})
