package harness

import (
	"iter"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// A replay owes the trials of each model's last run, and a gap among them is an error.
// It also scores whatever else the recording holds for today's suites: earlier runs' repeats, counts and variants.

// jobs yields the trials to run.
func (p *Plan) jobs() iter.Seq[plan.Job] {
	if p.unrecorded == 0 {
		return p.trials.Jobs()
	}
	return func(yield func(plan.Job) bool) {
		for job := range p.trials.Jobs() {
			if p.replays(job) && !yield(job) {
				return
			}
		}
	}
}

func (p *Plan) replays(job plan.Job) bool { return p.owes(job) || p.isRecorded(job) }

func (p *Plan) owes(job plan.Job) bool {
	o := &p.options
	last, known := p.lastRuns[job.Model.Name]
	if !known {
		return true
	}
	ownTools := job.Count == len(job.Case.Tools) && slices.Contains(last.Counts, AllTools)
	owesCount := len(o.Counts) > 0 || !o.Sweep || ownTools || slices.Contains(last.Counts, job.Count)
	owesRepeat := o.Repeat > 0 || job.Repeat < last.Repeat
	inLastRun := job.Variant == runfile.BaseVariant && !last.WithoutBase ||
		slices.ContainsFunc(last.Variants, func(v recording.Variant) bool { return v.Name == job.Variant })
	owesVariant := o.varied() || len(o.Only) > 0 || inLastRun
	return owesCount && owesRepeat && owesVariant
}

// widen adds to the settings what the options leave unsaid and the models' earlier runs had.
func (p *Plan) widen(settings *plan.Settings) error {
	o := &p.options
	others, err := p.recording.OtherSetups()
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(s recording.Setup) bool {
		_, replayed := p.lastRuns[s.Model.Name]
		// Recording a few cases must not change how the whole suite is replayed.
		return !replayed || s.Partial || s.Case != "" || len(s.Counts) > 0 != (len(settings.Counts) > 0)
	})
	if o.Repeat == 0 {
		for name := range p.lastRuns {
			_, whole := p.recording.Repeats(name)
			settings.Repeat = max(settings.Repeat, whole)
		}
	}
	for _, setup := range others {
		if o.Repeat == 0 {
			settings.Repeat = max(settings.Repeat, setup.Repeat)
		}
		for _, count := range setup.Counts {
			wider := *settings
			wider.Counts = append(slices.Clip(wider.Counts), count)
			if len(o.Counts) == 0 && !slices.Contains(settings.Counts, count) && p.fits(wider) {
				*settings = wider
			}
		}
	}
	if !o.varied() {
		variants, err := p.recordedVariants(others)
		if err != nil {
			return err
		}
		*settings = p.withFitting(*settings, variants)
	}
	return p.trim(settings)
}

func (p *Plan) fits(settings plan.Settings) bool {
	_, err := plan.New(p.suites, settings)
	return err == nil
}

// withFitting adds the variants that the settings lack, unless the suites no longer have their tools.
func (p *Plan) withFitting(settings plan.Settings, variants []plan.Variant) plan.Settings {
	for _, variant := range variants {
		wider := settings
		wider.Variants = withVariants(settings.Variants, []plan.Variant{variant})
		if len(wider.Variants) > len(settings.Variants) && p.fits(wider) {
			settings = wider
		}
	}
	return settings
}

// trim drops the repeats, counts and variants that have no trial to replay in any shard.
func (p *Plan) trim(settings *plan.Settings) error {
	whole := *settings
	whole.Shard = runfile.Shard{}
	trials, err := plan.New(p.suites, whole)
	if err != nil {
		return err
	}
	repeat := 1
	counts := map[int]bool{AllTools: true}
	variants := map[string]bool{}
	for job := range trials.Jobs() {
		if p.replays(job) {
			repeat = max(repeat, job.Repeat+1)
			counts[job.Count] = true
			variants[job.Variant] = true
		}
	}
	settings.Repeat = repeat
	settings.Counts = slices.DeleteFunc(slices.Clone(settings.Counts), func(count int) bool { return !counts[count] })
	settings.Variants = slices.DeleteFunc(settings.Variants, func(v plan.Variant) bool { return !variants[v.Name] })
	if !variants[runfile.BaseVariant] {
		settings.Only = slices.Sorted(maps.Keys(variants))
	}
	return nil
}

func (p *Plan) countUnrecorded() {
	if len(p.lastRuns) == 0 {
		return
	}
	for job := range p.trials.Jobs() {
		if !p.replays(job) {
			p.unrecorded++
		}
	}
}
