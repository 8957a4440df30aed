package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// This file lays out the document as sections, for the formats that are text.

// leadingFindings is how many findings are named before any evidence.
const leadingFindings = 3

func (r *Report) leading() []*document.Finding {
	return r.document().Leading(leadingFindings)
}

// named is a finding in one line.
func named(f *document.Finding) string {
	line := f.Title() + " · " + f.Extent()
	if place := f.Tool.Place(); place != "" {
		line += " · " + place
	}
	return line
}

// edits says what a failed gate's change was. Only the likeliest cause has its lines shown.
func (r *Report) edits() page.Section {
	const most = 3
	all := r.document().Edits
	s := page.Section{Title: "What was edited"}
	for _, edit := range firstOf(all, most) {
		s.Lines = append(s.Lines, edit.String())
	}
	if len(all) > most {
		s.Lines = append(s.Lines, "… and "+phrase.Count(len(all)-most, "more edit"))
	}
	if len(all) > 0 {
		s.Code = changedLines(all[0].Diff, 4)
	}
	return s
}

func (r *Report) whereToLook() page.Section {
	s := page.Section{Title: "Where to look first"}
	if r.Verdict.Status == Passed {
		s.Title = "Failures that the gate allows"
	}
	for i, f := range r.leading() {
		s.Lines = append(s.Lines, fmt.Sprintf("%d. %s", i+1, named(f)))
	}
	if left := len(r.document().Findings) - len(s.Lines); left > 0 {
		more := phrase.Count(left, "more finding")
		s.Lines = append(s.Lines, "… and "+more+"; see --verbose, or --report FILE.html")
	}
	return s
}

// curve draws the pass rate of a sweep's cells, or of a run's designs at the largest count, as bars.
func (r *Report) curve() page.Section {
	const width, most = 40, 8
	cells := r.summary.Cells
	if largest := r.summary.CellsByCount(); len(r.summary.Designs) > 0 && r.summary.Header.Sweep {
		last := r.summary.CountName(&largest[len(largest)-1])
		cells = slices.DeleteFunc(slices.Clone(cells),
			func(c rates.Cell) bool { return r.summary.CountName(&c) != last })
	}
	if len(cells) < 2 || len(cells) > most {
		return page.Section{}
	}
	labels := make([]string, len(cells))
	longest := 0
	for i, c := range cells {
		if len(r.summary.Breakdowns) > 1 {
			labels[i] = phrase.Clip(phrase.Printable(r.armName(c.Arm)), 40) + " "
		}
		if r.summary.Header.Sweep {
			labels[i] += r.summary.CountName(&c) + " tools "
		}
		longest = max(longest, display.Width(labels[i]))
	}
	var lines []string
	for i, c := range cells {
		bar := "no verdict"
		if c.Pass != nil {
			filled := int(math.Round(width * c.Pass.Rate))
			bar = strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
			bar += " " + wording.Percent(c.Pass.Rate)
		}
		lines = append(lines, strings.Repeat(" ", longest-display.Width(labels[i]))+labels[i]+" "+bar)
	}
	return page.Section{Code: strings.Join(lines, "\n")}
}
