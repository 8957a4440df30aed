package reports_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("a report by server", func() {
	// written reports on four trials that want fs__read, and get it, a sibling, another server's and a distractor.
	written := func(webServer string, format reports.Format) string {
		lines := []runfile.Line{
			&runfile.Header{Models: []runfile.Model{{Name: "m"}}, Suites: []runfile.Suite{{Name: "s"}}},
			&runfile.Tool{Index: 0, Name: "fs__read", Server: "fs"},
			&runfile.Tool{Index: 1, Name: "fs__open", Server: "fs"},
			&runfile.Tool{Index: 2, Name: "web__get", Server: webServer},
			&runfile.Tool{Index: 3, Name: "other"},
		}
		for _, got := range []string{"fs__read", "fs__open", "web__get", "other"} {
			t := &runfile.Trial{Suite: "s", Case: got, Model: "m", Status: runfile.Pass, Expected: []string{"fs__read"}}
			t.Selection = new(got == "fs__read")
			if !*t.Selection {
				t.Status = runfile.Fail
				t.Faults = []runfile.Fault{{Kind: runfile.WrongTool, Tool: got, Want: "fs__read"}}
			}
			if got == "other" {
				t.Faults = append(t.Faults, runfile.Fault{Kind: runfile.ExtraCall, Tool: "web__get"})
			}
			lines = append(lines, t)
		}
		var results reports.Results
		for _, line := range append(lines, &runfile.End{}) {
			Expect(results.Add(line)).To(Succeed())
		}
		report, err := results.Report(nil)
		Expect(err).NotTo(HaveOccurred())
		var text strings.Builder
		Expect(report.Write(&text, format)).To(Succeed())
		return text.String()
	}

	It("scores each, and says who took whose calls", func() {
		breakdown := gjson.Get(written("web", reports.JSON), "breakdowns.0")
		Expect(breakdown.Get("servers.#.[server,tools,took,lost,unwanted,pass.rate]").Raw).
			To(MatchJSON(`[["web",1,1,0,1], ["(no server)",1,1,0,0], ["fs",2,0,2,0,0.25]]`))
		Expect(breakdown.Get("stolen.#.[want,got,count]").Raw).To(MatchJSON(`[["fs","(no server)",1], ["fs","web",1]]`))
	})

	DescribeTable("is there only with several servers", func(format reports.Format, mark string) {
		Expect(written("web", format)).To(ContainSubstring(mark))
		Expect(written("", format)).NotTo(ContainSubstring(mark))
	},
		Entry("in text", reports.Text, "By server"),
		Entry("in Markdown", reports.Markdown, "Which server took whose calls"),
		Entry("in HTML", reports.HTML, "By server"),
		Entry("in JSON", reports.JSON, `"servers"`),
	)
})
