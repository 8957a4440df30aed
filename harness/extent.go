package harness

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// A replay owes the trials of each model's last run, and a gap among them is an error.
// Of a variant that this run passed over, it owes an earlier run.
// It also scores whatever else the recording holds for today's suites: earlier runs' repeats, counts and variants.

// jobs yields the trials to run.
func (p *Plan) jobs() iter.Seq[plan.Job] {
	if p.asksNothing() {
		return func(func(plan.Job) bool) {}
	}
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
	if earlier, found := p.earlierRuns[modelVariant{job.Model.Name, job.Variant}]; found {
		last = earlier
	}
	ownTools := job.Count == len(job.Case.Tools) && slices.Contains(last.Counts, AllTools)
	owesCount := len(o.Counts) > 0 || !o.Sweep || ownTools || slices.Contains(last.Counts, job.Count)
	owesRepeat := o.Repeat > 0 || job.Repeat < last.Repeat
	owesVariant := o.varied() || len(o.Only) > 0 || last.Ran(job.Variant)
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
	p.findEarlierRuns(others)
	if o.takesRecordedRepeats() {
		for name := range p.lastRuns {
			_, whole := p.recording.Repeats(name)
			settings.Repeat = max(settings.Repeat, whole)
		}
	}
	for _, setup := range others {
		if o.takesRecordedRepeats() {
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
		if err := p.addRecordedVariants(settings, others); err != nil {
			return err
		}
	}
	return p.trim(settings)
}

type modelVariant struct{ model, variant string }

// findEarlierRuns finds, for each variant that a model's last run passed over, the smallest run that had it.
func (p *Plan) findEarlierRuns(others []recording.Setup) {
	p.earlierRuns = map[modelVariant]recording.Setup{}
	for _, setup := range others {
		for _, variant := range p.lastRuns[setup.Model.Name].PassedOver {
			key := modelVariant{setup.Model.Name, variant}
			known, found := p.earlierRuns[key]
			if setup.Ran(variant) && (!found || setup.Repeat < known.Repeat) {
				p.earlierRuns[key] = setup
			}
		}
	}
}

// addRecordedVariants adds the earlier runs' variants that are owed, or that still fit the suites.
func (p *Plan) addRecordedVariants(settings *plan.Settings, others []recording.Setup) error {
	variants, err := p.recordedVariants(others)
	if err != nil {
		return err
	}
	owed := map[string]bool{}
	for key := range p.earlierRuns {
		owed[key.variant] = true
	}
	for _, variant := range variants {
		wider := *settings
		wider.Variants = withVariants(settings.Variants, []plan.Variant{variant})
		if owed[variant.Name] || len(wider.Variants) == len(settings.Variants) || p.fits(wider) {
			*settings = wider
		} else {
			p.warnOfStale(variant.Name)
		}
	}
	return nil
}

func (p *Plan) warnOfStale(variant string) {
	const format = "an earlier run's variant %s is not replayed, as it no longer answers the suite"
	p.warnings = append(p.warnings, fmt.Sprintf(format, variant))
}

func (p *Plan) fits(settings plan.Settings) bool {
	_, err := plan.New(p.suites, settings)
	return err == nil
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
	for _, variant := range settings.Variants {
		if !variants[variant.Name] {
			p.warnOfStale(variant.Name)
		}
	}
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
