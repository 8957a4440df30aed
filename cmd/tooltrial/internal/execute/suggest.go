package execute

import (
	"os"
	"slices"
	"strconv"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/reports"
)

// allowSuggestions tells the report how it can be had again. runLine is the whole command of a run that has just
// ended, if one has, and runFiles hold the run, if any do.
func (r *Reporting) allowSuggestions(runLine string, runFiles ...string) {
	r.RunCommand = runLine
	r.HasPage = slices.ContainsFunc(r.Files, func(path string) bool {
		format, _ := reports.FormatOf(path)
		return format == reports.HTML
	})
	if slices.ContainsFunc(slices.Concat(runFiles, r.BaselineFiles), cannotBeReadAgain) {
		return
	}
	words := slices.Concat([]string{"tooltrial", "report"}, runFiles)
	for _, path := range r.BaselineFiles {
		words = append(words, "--baseline", path)
	}
	if r.MinPass != nil {
		words = append(words, "--min-pass", strconv.FormatFloat(*r.MinPass, 'g', -1, 64))
	}
	if r.Margin != 0 && r.Margin != compare.DefaultMargin {
		words = append(words, "--margin", strconv.FormatFloat(r.Margin, 'g', -1, 64))
	}
	r.ReportCommand = shellquote.Join(words...)
}

// cannotBeReadAgain is true of a pipe, and of no path at all.
func cannotBeReadAgain(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}
