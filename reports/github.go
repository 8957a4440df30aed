package reports

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
)

// These escape the parts of a workflow command. Runners also obey the older "##[" anywhere in a line.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C", "##[", "## [")
)

// maxAnnotations is how many errors, and how many warnings, GitHub shows of one step.
const maxAnnotations = 10

// github writes workflow commands: the answer, the edit behind a failed gate, and then the failing cases.
// Where the gates hold, those are only warnings.
func (r *Report) github(w *bufio.Writer) error {
	d := r.document()
	room := maxAnnotations
	annotate := func(level, file string, line int, title, message string) {
		place := ""
		if file != "" {
			place = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(phrase.Printable(filepath.ToSlash(file))),
				max(line, 1))
		}
		fmt.Fprintf(w, "::%s %stitle=%s::%s\n", level, place, commandProperty.Replace(phrase.Printable(title)),
			commandData.Replace(phrase.PrintableLines(message)))
		if level != "notice" {
			room--
		}
	}
	head := strings.Join(slices.Concat([]string{d.Lead()}, r.sureness().Lines, r.edits().Lines, r.whereToLook().Lines,
		r.Verdict.Reasons), "\n")
	level := "warning"
	if r.Verdict.Status == Failed || r.Verdict.Status == Incomplete {
		level = "error"
		annotate(level, "", 0, "tooltrial", head)
	} else {
		annotate("notice", "", 0, "tooltrial", head)
	}
	if len(d.Edits) > 0 && d.Edits[0].File != "" {
		annotate(level, d.Edits[0].File, d.Edits[0].Line, "What was edited", d.Edits[0].String())
	}
	definitions := r.summary.Definitions()
	annotated := map[*runfile.Case]bool{}
	for _, f := range d.Findings {
		rows := f.Cases
		if f.IsError() {
			rows = rows[:1] // one outage gives many cases the same error
		}
		for _, row := range rows {
			if room > 0 && !annotated[row.Case] {
				annotated[row.Case] = true
				story := strings.TrimSuffix(r.story(row, definitions), "\n")
				annotate(level, row.Case.File, row.Case.Line, row.Case.Suite+"/"+row.Case.ID, story)
			}
		}
	}
	if left := len(document.CasesIn(d.Findings)) - len(annotated); left > 0 {
		more := phrase.Count(left, "case") + " more failed than GitHub shows here; see the report"
		annotate("notice", "", 0, "tooltrial", more)
	}
	return nil
}
