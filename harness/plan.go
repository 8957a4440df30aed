package harness

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites"
)

// Plan is a run that has been checked, and has asked nothing yet. It runs once, and must be closed.
type Plan struct {
	// Header opens the run file. Its MinPass and Command are the caller's to set.
	Header *runfile.Header

	options   Options
	trials    *plan.Plan
	recording *recording.File
	answers   *source.Answers
	suites    []*suites.Suite
	// keys makes the keys of requests, and asks nothing.
	keys *source.Source
	// lastRuns holds, in a replay, each model's last setup by its name.
	lastRuns   map[string]recording.Setup
	unrecorded int
}

// NewPlan checks the options against the suites, and decides every trial.
func NewPlan(options *Options, all ...*suites.Suite) (*Plan, error) {
	p := &Plan{options: *cmp.Or(options, &Options{}), suites: all, keys: new(source.Source)}
	if err := p.prepare(all); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.countUnrecorded()
	p.Header = p.trials.Header()
	// A setup from an older recording may hold a real value.
	for i, model := range p.Header.Models {
		p.Header.Models[i].Params = withhold.Params(model.Params)
	}
	p.Header.Planned -= p.unrecorded
	p.Header.Unrecorded = p.unrecorded
	p.Header.Started = time.Now().UTC().Truncate(time.Second)
	return p, nil
}

func (p *Plan) prepare(all []*suites.Suite) (err error) {
	o := &p.options
	if err := o.Check(); err != nil {
		return err
	}
	if err := source.CheckBatchOut(o.BatchOut); err != nil {
		return err
	}
	settings := plan.Settings{Counts: o.Counts, Pick: o.Pick, Seed: *cmp.Or(o.Seed, new(int64(1))), Repeat: cmp.Or(o.Repeat, 1),
		Scoring: o.Scoring, Cases: o.Cases, Tags: o.Tags, Shard: o.Shard, Gated: o.Gated}
	for _, variant := range o.Variants {
		settings.Variants = append(settings.Variants, plan.Variant(variant))
	}
	for _, model := range o.Models {
		described, err := source.Model(model).Described()
		if err != nil {
			return err
		}
		settings.Models = append(settings.Models, described)
	}
	if len(o.Answers) > 0 {
		err = p.openAnswers(&settings)
	} else if len(o.Replay) > 0 {
		err = p.openReplay(&settings)
	}
	if err != nil {
		return err
	}
	if p.trials, err = plan.New(all, settings); err != nil {
		return err
	}
	if settings.Scoring == leaderboard {
		if i := slices.IndexFunc(p.trials.Selected, func(c *plan.Case) bool { return c.Leaderboard == nil }); i >= 0 {
			return fmt.Errorf("--scoring bfcl grades only the leaderboard's own files, and %s is not one", p.trials.Selected[i].Suite.File)
		}
	}
	return nil
}

func (p *Plan) openAnswers(settings *plan.Settings) (err error) {
	if len(settings.Models) == 0 {
		file := filepath.Base(p.options.Answers[0])
		settings.Models = []*runfile.Model{{Name: strings.TrimSuffix(file, filepath.Ext(file))}}
	}
	p.answers, err = source.ReadAnswers(p.options.Answers, settings.Scoring == leaderboard, p.suites...)
	return err
}

// Cases returns the number of cases selected, over all shards.
func (p *Plan) Cases() int { return len(p.trials.Selected) }

// Describe gives a sink the header and the cases, as a run would begin.
func (p *Plan) Describe(sink runfile.Sink) error {
	if err := sink(p.Header); err != nil {
		return err
	}
	for line := range p.trials.CaseLines() {
		if err := sink(line); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the plan's files.
func (p *Plan) Close() error {
	if p.recording == nil {
		return nil
	}
	return p.recording.Close()
}
