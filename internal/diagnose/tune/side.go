package tune

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

// variantName is that of a draft's trials.
const variantName = "tuned"

// side is the definitions as they are written or as a draft has them, and the trials that they have had.
type side struct {
	draft draft
	// warnings are those of its design.
	warnings []string
	// These are by case id. trials holds those as written.
	varied map[string][]decide.Outcome
	jobs   map[string][]plan.Job
	trials map[string][]*runfile.Trial
}

func newSide(d draft, jobs []plan.Job) *side {
	s := &side{draft: d, jobs: map[string][]plan.Job{}, trials: map[string][]*runfile.Trial{}}
	s.varied = map[string][]decide.Outcome{}
	for _, job := range jobs {
		s.jobs[job.ID] = append(s.jobs[job.ID], job)
	}
	return s
}

// sideOf goes through the text of the draft's design, so that what is judged is what a run of that file asks.
func (t *Tuning) sideOf(d draft) (*side, error) {
	jobs, warnings, err := t.jobsUnder(d.design())
	if err != nil {
		return nil, err
	}
	s := newSide(d, jobs)
	s.warnings = warnings
	return s, nil
}

func (t *Tuning) jobsUnder(design *jsonx.Value) (jobs []plan.Job, warnings []string, err error) {
	parsed, err := suites.ParseDesign("the design.json", jsonx.Pair("design", design).Append(nil))
	if err != nil {
		return nil, nil, err
	}
	return t.experiment.Under(plan.Variant{Name: variantName, Design: parsed})
}

// askWritten asks each side for the trials as written that the cases lack. A side's trials go out together, since its
// requests begin alike and a prompt cache then serves them.
func (t *Tuning) askWritten(cases []plan.Job, sides ...*side) error {
	for _, s := range sides {
		var jobs []plan.Job
		for _, c := range cases {
			for repeat := len(s.trials[c.ID]); repeat < t.repeat; repeat++ {
				jobs = append(jobs, s.job(c, repeat))
			}
		}
		trials, err := t.try(jobs)
		if err != nil {
			return err
		}
		for _, trial := range trials {
			s.trials[trial.Case] = append(s.trials[trial.Case], trial)
		}
	}
	return nil
}

func (t *Tuning) try(jobs []plan.Job) ([]*runfile.Trial, error) {
	trials, err := t.experiment.Try(jobs...)
	t.asked += len(trials)
	return trials, err
}

// job gives both sides the same distractors at the same repeat.
func (s *side) job(c plan.Job, repeat int) plan.Job {
	planned := s.jobs[c.ID]
	return planned[repeat%len(planned)]
}

func passed(t *runfile.Trial) bool { return t.Status == runfile.Pass }

func tally(trials []*runfile.Trial) (total stats.Tally) {
	for _, t := range trials {
		total.Add(passed(t))
	}
	return total
}

// count is the passes of some cases as written.
func (s *side) count(cases []plan.Job) diagnose.Count {
	var total stats.Tally
	for _, c := range cases {
		total = total.Plus(tally(s.trials[c.ID]))
	}
	return diagnose.Count(total)
}

// failing returns the cases that fail in any trial as written.
func (s *side) failing(cases []plan.Job) []plan.Job {
	return slices.DeleteFunc(slices.Clone(cases), func(c plan.Job) bool { return tally(s.trials[c.ID]).Rate() == 1 })
}
