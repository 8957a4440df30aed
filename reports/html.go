package reports

import (
	"bufio"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

// html writes one page that needs no other file.
func (r *Report) html(w *bufio.Writer) error {
	in := page.Input{
		Title:      r.title(),
		Summary:    r.summary,
		Budgets:    pageSections(r.budgets()),
		Designs:    pageSections(r.designs()),
		Effects:    pageSections(append(r.baselineEffects(), r.fragileCases(100))),
		Cells:      pageSections(r.overview()),
		Floors:     pageSections(r.floors()),
		RateText:   withInterval,
		CountName:  r.countName,
		CountLabel: r.countLabel,
		Rerun:      r.rerun,
	}
	if r.summary.Baseline != nil && r.options.Baseline != nil {
		baseline, err := r.options.Baseline.run.Summarize(analysis.Options{Unchecked: true})
		if err != nil {
			return err
		}
		in.Baseline = baseline
	}
	return page.Write(w, &in)
}

func pageSections(sections []section) []page.Section {
	var converted []page.Section
	for _, s := range filled(sections) {
		converted = append(converted, page.Section{Title: s.Title, Table: s.Table, Lines: s.Lines})
	}
	return converted
}
