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
func (p *Plan) takeRuns(settings *plan.Settings, last []recording.Setup) error {
	others, err := p.recording.OtherSetups()
	if err != nil {
		return err
	}
	p.owed = map[modelVariant]recording.Setup{}
	var owed []recording.Variant
	var earlier []recording.Setup
	for _, setup := range last {
		if setup.Case != "" {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(others), func(s recording.Setup) bool {
			return s.Model.Name != setup.Model.Name || s.Sweep != setup.Sweep || s.Partial || s.Case != ""
		})
		earlier = append(earlier, own...)
		owed = append(owed, p.noteOwed(setup, own)...)
	}
	if len(p.request.Variants) == 0 {
		settings.Variants, err = p.readVariants(owed)
	}
	for _, setup := range slices.Backward(earlier) {
		err = errors.Join(err, p.widen(settings, setup))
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

// widen adds those of an earlier run's repeats, counts and variants that the request leaves open and that give the
// replay more trials.
func (p *Plan) widen(settings *plan.Settings, run recording.Setup) error {
	r := &p.request
	try := func(change func(wider *plan.Settings)) bool {
		wider := *settings
		change(&wider)
		gains := p.replayable(wider) > p.replayable(*settings)
		if gains {
			*settings = wider
		}
		return gains
	}
	for _, count := range run.Counts {
		if len(r.Counts) == 0 && !slices.Contains(settings.Counts, count) {
			try(func(wider *plan.Settings) { wider.Counts = append(slices.Clip(wider.Counts), count) })
		}
	}
	if len(r.Variants)+len(r.Only) > 0 {
		run.Variants = nil
	}
	variants, err := p.readVariants(run.Variants)
	for _, variant := range variants {
		all := withVariants(settings.Variants, []plan.Variant{variant})
		warning := "an earlier run's variant " + variant.Name + " is not replayed, as it no longer answers the suite"
		isNew := len(all) > len(settings.Variants) && !slices.Contains(p.warnings, warning)
		if isNew && !try(func(wider *plan.Settings) { wider.Variants = all }) {
			p.warnings = append(p.warnings, warning)
		}
	}
	// These come last, as only the run's own counts and variants may have them.
	if r.Repeat == 0 && settings.Auto == nil && run.Repeat > settings.Repeat {
		try(func(wider *plan.Settings) { wider.Repeat = run.Repeat })
	}
	return err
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

// replayable counts the trials that a replay with these settings would have, in all shards.
func (p *Plan) replayable(settings plan.Settings) (count int) {
	settings.Shard = runfile.Shard{}
	trials, err := plan.New(p.workspace.Suites, settings)
	if err != nil {
		return 0
	}
	for job := range trials.Jobs() {
		if p.replays(job) {
			count++
		}
	}
	return count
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
