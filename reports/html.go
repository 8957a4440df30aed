package reports

import (
	"bufio"

	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

// html writes one page that needs no other file.
func (r *Report) html(w *bufio.Writer) error {
	in := page.Input{
		Title:    r.title(),
		Summary:  r.summary,
		Document: r.document(),
		Budgets:  filled(r.budgets()),
		Designs:  filled(r.designs()),
		Effects:  filled(append(r.baselineEffects(), r.differences(), r.fragileCases(100))),
		Cells:    filled(r.overview()),
		Floors:   filled(r.floors()),
		Rerun:    r.rerun,
	}
	if r.summary.Baseline != nil && r.options.Baseline != nil {
		baseline, err := r.options.Baseline.run.Summarize(gate.Options{Unchecked: true})
		if err != nil {
			return err
		}
		in.Baseline = baseline
	}
	return page.Write(w, &in)
}
