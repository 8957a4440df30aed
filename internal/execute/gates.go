package execute

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/analysis"
	"github.com/tooltrial/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/reports"
)

// prepareGates notes the gates in the header, and refuses before any request those that could not be judged.
func (r *Run) prepareGates(console Console, plan *harness.Plan) error {
	plan.Header.MinPass, r.OneShard = r.MinPass, r.Trials.Shard.Of > 1
	plan.Header.AwaitsBaseline = r.OneShard && r.Baseline != nil
	if err := r.checkBaseline(plan.Describe); err != nil {
		return err
	}
	if warning := analysis.TooSmall(plan.Cases(), cmp.Or(r.Margin, analysis.DefaultMargin)); warning != "" && len(plan.Header.Counts) > 1 && r.use() != settings.Stored {
		console.Say("warning: %s", warning)
	}
	return nil
}

// followBaseline takes from the baseline the settings that were not given, unless stored answers decide them.
func (r *Run) followBaseline() {
	if r.Baseline == nil || r.use() == settings.Stored {
		return
	}
	t, then := &r.Trials, r.Baseline.Header()
	t.Repeat, t.Seed = cmp.Or(t.Repeat, then.Repeat), cmp.Or(t.Seed, &then.Seed)
	if t.Sweep {
		if t.Pick = cmp.Or(t.Pick, then.Pick); len(t.Counts) == 0 {
			t.Counts = slices.Clone(then.Counts)
			if i := slices.Index(t.Counts, then.All); i >= 0 {
				t.Counts[i] = harness.AllTools
			}
		}
	}
}

// conclude reports on whatever trials ended. trouble is what went wrong besides them, if anything did.
func (r *Run) conclude(console Console, results *reports.Results, trouble error) error {
	report, err := results.Report(&r.Options)
	if err == nil {
		err = r.publish(console, report)
	}
	if trouble != nil {
		console.Say("tooltrial: %v", trouble)
	}
	switch {
	case err != nil:
		return err
	case trouble != nil || report.Verdict.Status == analysis.Incomplete:
		r.sayHowToResume(console)
		return Incomplete
	case report.Verdict.Status == analysis.Failed:
		return GateFailed
	}
	return nil
}
