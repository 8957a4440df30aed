package reports_test

import (
	"path/filepath"
	"regexp"

	. "github.com/onsi/ginkgo/v2"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// The page's own style and script are source files, which need no second copy.
var pageAssets = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|sha256-[^ "]+`)

// The last digits of a logarithm differ between processors.
var longFraction = regexp.MustCompile(`(\.\d{9})\d+`)

// The runs in testdata are the mock's, on a suite before and after a description was made vague.
// The run with designs is made up.
var _ = Describe("each format is pinned", func() {
	read := func(name string) *reports.Results { return Must(reports.Read(filepath.Join("testdata", name))) }
	runs := map[string]func() *reports.Report{
		"sweep":   func() *reports.Report { return Must(read("sweep.jsonl").Report(nil)) },
		"designs": designedSweep,
		"regression": func() *reports.Report {
			return Must(read("after.jsonl").Report(&reports.Options{Baseline: read("before.jsonl"), MinPass: new(0.7)}))
		},
	}
	extensions := map[reports.Format]string{
		reports.Text: ".txt", reports.JSON: ".json", reports.Markdown: ".md", reports.JUnit: ".xml",
		reports.HTML: ".html", reports.CSV: ".csv", reports.GitHub: ".github",
	}
	for name, report := range runs {
		for format, extension := range extensions {
			It("in "+name+extension, func() {
				text := pageAssets.ReplaceAllString(render(report(), format), "")
				ExpectGolden(name+extension, longFraction.ReplaceAllString(text, "$1"))
			})
		}
	}
})
