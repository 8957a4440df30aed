package runs

import (
	"errors"
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// Beside the last runs, a replay scores what earlier runs recorded, as far as that answers today's suites.

// modelVariant names a model's variant. An empty variant stands for any other.
type modelVariant struct{ model, variant string }

// takeRuns notes what each model owes, and widens the settings to its earlier runs.
func (p *Plan) takeRuns(settings *plan.Settings, last, others []recording.Setup) (err error) {
	// Recording a few cases must not change how the whole suite is replayed.
	others = slices.DeleteFunc(others, func(s recording.Setup) bool {
		return s.Partial || s.Selects() && !settings.Selects()
	})
	p.owed = map[modelVariant]recording.Setup{}
	var owed []recording.Variant
	for _, setup := range last {
		isAnothers := func(s recording.Setup) bool { return s.Model.Name != setup.Model.Name }
		if setup.Case == "" {
			owed = append(owed, p.noteOwed(setup, slices.DeleteFunc(slices.Clone(others), isAnothers))...)
		}
	}
	if len(p.request.Variants) == 0 {
		settings.Variants, err = p.readVariants(owed)
	}
	for _, setup := range slices.Backward(others) {
		err = errors.Join(err, p.widen(settings, setup))
	}
	if len(others) > 0 {
		p.trim(settings)
	}
	p.leaveOutBase(settings)
	return err
}

// noteOwed returns the variants that a model owes. One that its last run passed over is owed as an earlier run had it.
func (p *Plan) noteOwed(last recording.Setup, earlier []recording.Setup) (variants []recording.Variant) {
	wanted := slices.Concat(last.Names(), last.PassedOver, p.request.Only)
	p.owed[modelVariant{model: last.Model.Name}] = last
	for _, run := range append(slices.Clip(earlier), last) {
		for _, name := range run.Names() {
			if slices.Contains(wanted, name) {
				p.owed[modelVariant{last.Model.Name, name}] = run
			}
		}
		isUnwanted := func(v recording.Variant) bool { return !slices.Contains(wanted, v.Name) }
		variants = append(variants, slices.DeleteFunc(slices.Clone(run.Variants), isUnwanted)...)
	}
	return variants
}

// widen adds those of an earlier run's repeats, counts and variants that the request leaves open and the suites allow.
func (p *Plan) widen(settings *plan.Settings, run recording.Setup) error {
	r := &p.request
	take := func(wider plan.Settings) bool {
		_, err := plan.New(p.workspace.Suites, wider)
		if err == nil {
			*settings = wider
		}
		return err == nil
	}
	if r.Repeat == 0 && settings.Auto == nil {
		settings.Repeat = max(settings.Repeat, run.Repeat)
	}
	for _, count := range run.Counts {
		wider := *settings
		wider.Counts = append(slices.Clip(wider.Counts), count)
		if len(r.Counts) == 0 && !slices.Contains(settings.Counts, count) {
			take(wider)
		}
	}
	if len(r.Variants)+len(r.Only) > 0 {
		return nil
	}
	variants, err := p.readVariants(run.Variants)
	for _, variant := range variants {
		wider := *settings
		wider.Variants = withVariants(settings.Variants, []plan.Variant{variant})
		if len(wider.Variants) > len(settings.Variants) && !take(wider) {
			p.warnOfStale(variant.Name)
		}
	}
	return err
}

// trim drops the repeats, counts and variants that have no trial to replay in any shard.
func (p *Plan) trim(settings *plan.Settings) {
	whole := *settings
	whole.Shard = runfile.Shard{}
	trials, err := plan.New(p.workspace.Suites, whole)
	if err != nil {
		return // the plan itself reports it
	}
	repeat := 0
	counts := map[int]bool{plan.All: true}
	variants := map[string]bool{}
	for job := range trials.Jobs() {
		if p.replays(job) {
			repeat = max(repeat, job.Repeat+1)
			counts[job.Count] = true
			variants[job.Variant] = true
		}
	}
	settings.Repeat = min(settings.Repeat, repeat)
	settings.Counts = slices.DeleteFunc(slices.Clone(settings.Counts), func(count int) bool { return !counts[count] })
	var kept []plan.Variant
	for _, variant := range settings.Variants {
		if variants[variant.Name] || !settings.Runs(variant.Name) {
			kept = append(kept, variant)
		} else {
			p.warnOfStale(variant.Name)
		}
	}
	settings.Variants = kept
}

func (p *Plan) warnOfStale(variant string) {
	warning := "an earlier run's variant " + variant + " is not replayed, as it no longer answers the suite"
	p.warnings = appendNew(p.warnings, []string{warning})
}

// leaveOutBase does so where every run passed it over.
func (p *Plan) leaveOutBase(settings *plan.Settings) {
	if len(p.owed) == 0 || len(settings.Only) > 0 || len(p.request.Variants) > 0 {
		return
	}
	for key := range p.owed {
		if key.variant == runfile.BaseVariant {
			return
		}
	}
	for _, variant := range settings.Variants {
		settings.Only = append(settings.Only, variant.Name)
	}
}

// jobs yields the trials to run.
func (p *Plan) jobs() iter.Seq[plan.Job] {
	return func(yield func(plan.Job) bool) {
		if p.asksNothing() {
			return
		}
		for job := range p.trials.Jobs() {
			if (p.unrecorded == 0 || p.replays(job)) && !yield(job) {
				return
			}
		}
	}
}

func (p *Plan) replays(job plan.Job) bool { return p.owes(job) || p.isRecorded(job) }

func (p *Plan) owes(job plan.Job) bool {
	r := &p.request
	last, ran := p.owed[modelVariant{job.Model.Name, job.Variant}]
	if !ran {
		var known bool
		last, known = p.owed[modelVariant{model: job.Model.Name}]
		if !known || len(r.Variants)+len(r.Only) == 0 {
			return !known
		}
	}
	ownTools := job.Count == len(job.Case.Tools) && slices.Contains(last.Counts, plan.All)
	owesCount := len(r.Counts) > 0 || !r.Sweep || ownTools || slices.Contains(last.Counts, job.Count)
	return owesCount && (r.Repeat > 0 || job.Repeat < last.Repeat)
}

func (p *Plan) countUnrecorded() {
	if len(p.owed) == 0 {
		return
	}
	for job := range p.trials.Jobs() {
		if !p.replays(job) {
			p.unrecorded++
		}
	}
}
