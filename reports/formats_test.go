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
	"github.com/tooltrial/tooltrial/reports"
)

const hostile = "=cmd|<script>alert(1)</script>\x1b[2J\x00]]> [a](http://127.0.0.1) ``` @all\n::error::x"

var withHostileText = made{cases: 3, repeat: 2, counts: []int{5, 10}, passes: func(c, _ int) bool { return c > 0 }, change: func(line runfile.Line) {
	switch line := line.(type) {
	case *runfile.Header:
		line.Models[0].Name = hostile
	case *runfile.Case:
		line.ID, line.Prompt, line.Tags = hostile+line.ID, hostile, []string{hostile}
	case *runfile.Trial:
		line.Case, line.Model, line.Replies[0].Text = hostile+line.Case, hostile, hostile
		line.Calls = []runfile.Call{{Name: hostile, Arguments: hostile}}
	}
}}

func render(report *reports.Report, format reports.Format) string {
	var text strings.Builder
	Expect(report.Write(&text, format)).To(Succeed())
	return text.String()
}

var _ = Describe("users' and models' text stays text", func() {
	rendered := func(format reports.Format) string { return render(withHostileText.report(nil), format) }

	It("in a terminal", func() {
		Expect(rendered(reports.Text)).To(And(ContainSubstring("alert(1)"), Not(MatchRegexp("[\x1b\x00]|(?m:^\\s*::error)"))))
	})

	It("in Markdown", func() {
		outsideCode := regexp.MustCompile("(?s)\n````+[a-z]*\n.*?\n````+\n").ReplaceAllString(rendered(reports.Markdown), "")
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
		Expect(xml.Unmarshal([]byte(render(withHostileText.report(&reports.Options{MinPass: new(1.0)}), reports.JUnit)), &parsed)).To(Succeed())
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
		Expect(slices.Concat(rows...)).To(And(ContainElement(ContainSubstring("alert")), Not(ContainElement(MatchRegexp(`^[=+@]`)))))
	})

	It("in HTML", func() {
		Expect(rendered(reports.HTML)).To(And(ContainSubstring("&lt;script&gt;alert"), Not(ContainSubstring("<script>alert"))))
	})

	It("in GitHub's annotations", func() {
		Expect(strings.Split(strings.TrimSpace(rendered(reports.GitHub)), "\n")).To(HaveEach(MatchRegexp(`^::(error|warning|notice) `)))
	})
})

var _ = It("prints the cells of the contract as JSON", func() {
	cell := gjson.Get(render(made{cases: 4, repeat: 2, passes: func(c, _ int) bool { return c > 0 }}.report(nil), reports.JSON), "cells.0")
	Expect(cell.Get(`[model,variant,tool_count,trials,errors,pass.rate,pass.n,parallel]`).Raw).To(MatchJSON(`["m","base",1,8,0,0.75,8,null]`))
})

var _ = It("keeps Markdown within the size of a pull-request comment", func() {
	Expect(len(render(made{cases: 5000, repeat: 1, passes: func(int, int) bool { return false }}.report(nil), reports.Markdown))).To(BeNumerically("<", 65536))
})

// BenchmarkReport reads 100,000 trials from a file and writes each format.
func BenchmarkReport(b *testing.B) {
	g, path := NewWithT(b), filepath.Join(b.TempDir(), "run.jsonl")
	var file bytes.Buffer
	large := made{cases: 5000, repeat: 4, counts: []int{5, 10, 20, 40, 128}, passes: func(c, count int) bool { return c%200 > count/2 }}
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
