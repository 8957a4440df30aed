package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/reports"
)

const hostile = "=cmd|<script>alert(1)</script>\x1b[2J\x00]]> [a](http://127.0.0.1) ``` @all\n::error::x"

var withHostileText = made{cases: 3, repeat: 2, counts: []int{5, 10}, passes: allButFirst, change: makeHostile}

func allButFirst(c, _ int) bool { return c > 0 }

func makeHostile(line runfile.Line) {
	switch line := line.(type) {
	case *runfile.Header:
		line.Models[0].Name = hostile
	case *runfile.Case:
		line.ID = hostile + line.ID
		line.Prompt = hostile
		line.Tags = []string{hostile}
	case *runfile.Trial:
		line.Case = hostile + line.Case
		line.Model = hostile
		line.Replies[0].Text = hostile
		line.Calls = []runfile.Call{{Name: hostile, Arguments: hostile}}
	}
}

func render(report *reports.Report, format reports.Format) string {
	var text strings.Builder
	Expect(report.Write(&text, format)).To(Succeed())
	Expect(text.String()).NotTo(BeEmpty())
	return text.String()
}

var _ = Describe("users' and models' text stays text", func() {
	rendered := func(format reports.Format) string { return render(withHostileText.report(nil), format) }

	It("in a terminal", func() {
		Expect(rendered(reports.Text)).To(
			And(ContainSubstring("alert(1)"), Not(MatchRegexp("[\x1b\x00]|(?m:^\\s*::error)"))))
	})

	It("in Markdown", func() {
		code := regexp.MustCompile("(?s)\n````+[a-z]*\n.*?\n````+\n")
		outsideCode := code.ReplaceAllString(rendered(reports.Markdown), "")
		Expect(outsideCode).To(And(ContainSubstring("alert"), Not(MatchRegexp(`[^\\]<script|[^\\]\]\(http| @all`))))
	})

	It("in JUnit XML, whose counts are right", func() {
		var parsed struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Failure *string `xml:"failure"`
			} `xml:"testsuite>testcase"`
		}
		report := withHostileText.report(&reports.Options{MinPass: new(1.0)})
		Expect(xml.Unmarshal([]byte(render(report, reports.JUnit)), &parsed)).To(Succeed())
		failures := 0
		for _, c := range parsed.Cases {
			if c.Failure != nil {
				failures++
			}
		}
		Expect(parsed.Cases).To(HaveLen(parsed.Tests))
		Expect(failures).To(And(Equal(parsed.Failures), BeNumerically(">", 0)))
	})

	It("in a spreadsheet", func() {
		rows := Must(csv.NewReader(strings.NewReader(rendered(reports.CSV))).ReadAll())
		Expect(slices.Concat(rows...)).To(
			And(ContainElement(ContainSubstring("alert")), Not(ContainElement(MatchRegexp(`^[=+@]`)))))
	})

	It("in HTML", func() {
		Expect(rendered(reports.HTML)).To(
			And(ContainSubstring("&lt;script&gt;alert"), Not(ContainSubstring("<script>alert"))))
	})

	It("in GitHub's annotations", func() {
		lines := strings.Split(strings.TrimSpace(rendered(reports.GitHub)), "\n")
		Expect(lines).To(HaveExactElements(
			HavePrefix("::notice "), And(HavePrefix("::warning "), ContainSubstring("alert(1)"))))
	})
})

var _ = It("prints the cells of the contract as JSON", func() {
	cell := gjson.Get(render(made{cases: 4, repeat: 2, passes: allButFirst}.report(nil), reports.JSON), "cells.0")
	Expect(cell.Get(`[model,variant,tool_count,trials,errors,pass.rate,pass.n,parallel]`).Raw).
		To(MatchJSON(`["m","base",1,8,0,0.75,8,null]`))
})

var _ = It("keeps Markdown within the size of a pull-request comment", func() {
	withLongNotes := func(line runfile.Line) {
		if header, isHeader := line.(*runfile.Header); isHeader {
			clashing := runfile.Suite{Name: "s", Clashes: []string{strings.Repeat("x", 500)}}
			header.Suites = slices.Repeat([]runfile.Suite{clashing}, 1000)
		}
	}
	text := render(made{cases: 3, repeat: 1, passes: allButFirst, change: withLongNotes}.report(nil), reports.Markdown)
	Expect(text).To(And(HavePrefix("### ❌ FAIL"), ContainSubstring("Parts are left out")))
	Expect(len(text)).To(BeNumerically("<", 65536))
})

var _ = DescribeTable("gives Go the cells and the verdict that the JSON holds", func(name string) {
	report := Must(Must(reports.Read(filepath.Join("testdata", name))).Report(nil))
	text := render(report, reports.JSON)
	Expect(jsonx.Marshal(report.Cells)).To(MatchJSON(gjson.Get(text, "cells").Raw))
	Expect(jsonx.Marshal(report.Verdict)).To(MatchJSON(gjson.Get(text, "verdict").Raw))
}, Entry("for a sweep", "sweep.jsonl"), Entry("for a plain run", "after.jsonl"))

// BenchmarkReport reads 100,000 trials from a file and writes each format.
func BenchmarkReport(b *testing.B) {
	g := NewWithT(b)
	path := filepath.Join(b.TempDir(), "run.jsonl")
	var file bytes.Buffer
	passes := func(c, count int) bool { return c%200 > count/2 }
	large := made{cases: 5000, repeat: 4, counts: []int{5, 10, 20, 40, 128}, passes: passes}
	g.Expect(large.send(runfile.Writer(&file))).To(Succeed())
	g.Expect(os.WriteFile(path, file.Bytes(), 0o600)).To(Succeed())
	for _, format := range []reports.Format{reports.Text, reports.HTML, reports.JUnit} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				results, err := reports.Read(path)
				g.Expect(err).NotTo(HaveOccurred())
				report, err := results.Report(nil)
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(report.Write(io.Discard, format)).To(Succeed())
			}
		})
	}
}
