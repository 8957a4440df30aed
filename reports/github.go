package reports

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// These escape the parts of a workflow command. Runners also obey the older "##[" anywhere in a line.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C", "##[", "## [")
)

// maxAnnotations is how many errors, and how many warnings, GitHub shows of one step.
const maxAnnotations = 10

// github writes workflow commands. Where the gates hold, failing cases are only warnings.
func (r *Report) github(w *bufio.Writer) error {
	level := "warning"
	room := maxAnnotations
	if r.Verdict.Status == Failed || r.Verdict.Status == Incomplete {
		level = "error"
		room--
		reasons := phrase.PrintableLines(strings.Join(r.Verdict.Reasons, "\n"))
		fmt.Fprintf(w, "::error title=tooltrial::%s\n", commandData.Replace(reasons))
	}
	definitions := r.summary.Definitions()
	shown, left := r.failures(room)
	for _, row := range shown {
		file := commandProperty.Replace(phrase.Printable(filepath.ToSlash(row.Case.File)))
		title := commandProperty.Replace(phrase.Printable(row.Case.Suite + "/" + row.Case.ID))
		message := commandData.Replace(strings.TrimSuffix(r.story(row, definitions), "\n"))
		fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", level, file, max(row.Case.Line, 1), title, message)
	}
	if left > 0 {
		fmt.Fprintf(w, "::notice title=tooltrial::%s more failed than GitHub shows here; see the report\n",
			phrase.Count(left, "case"))
	}
	return nil
}
