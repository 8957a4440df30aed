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
	"github.com/tooltrial/tooltrial/internal/model/answers"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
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
	answers   *answers.Answers
	suites    []*suites.Suite
	// recall plays from the recording alone, once it is needed.
	recall *conversation.Player
	// lastRuns holds, in a replay, each model's last setup by its name.
	lastRuns map[string]recording.Setup
	// earlierRuns holds the setups that stand in for those, for the variants that they passed over.
	earlierRuns map[modelVariant]recording.Setup
	// earlier or revision is the base side of a gate that asks in rounds.
	earlier    *earlierRun
	revision   *revisionSide
	unrecorded int
	warnings   []string
}

// NewPlan checks the options against the suites, and decides every trial.
func NewPlan(options *Options, all ...*suites.Suite) (*Plan, error) {
	p := &Plan{options: *cmp.Or(options, &Options{}), suites: all}
	p.options.Auto = p.options.Auto || p.options.Against != nil
	if err := p.prepare(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.countUnrecorded()
	p.Header = p.trials.Header()
	// A setup from an older recording may hold a real value.
	for i, model := range p.Header.Models {
		p.Header.Models[i].Params = withhold.Params(model.Params)
	}
	p.Header.Planned -= p.unrecorded
	p.Header.Warnings = slices.Concat(p.trials.Warnings, p.warnings, p.copiedVariants())
	p.Header.Unrecorded = p.unrecorded
	p.Header.Started = time.Now().UTC().Truncate(time.Second)
	if err := p.prepareAuto(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Plan) prepare() error {
	o := &p.options
	if err := o.Check(); err != nil {
		return err
	}
	if err := asker.CheckBatchOut(o.BatchOut); err != nil {
		return err
	}
	settings, err := o.settings()
	if err != nil {
		return err
	}
	if len(o.Answers) > 0 {
		err = p.openAnswers(&settings)
	} else if len(o.Replay) > 0 {
		err = p.openReplay(&settings)
	}
	if err != nil {
		return err
	}
	if len(o.Only) > 0 {
		settings.Only = o.Only
	}
	p.trials, err = plan.New(p.suites, settings)
	if err != nil {
		return err
	}
	if len(o.Answers) > 0 && len(p.trials.Retrievals()) > 0 {
		return errors.New("--answers holds no searches, so it cannot score a suite that has retrieve")
	}
	err = cmp.Or(p.checkAPIs(), o.checkRetrievers(p.trials, p.recording))
	if err != nil || settings.Scoring != leaderboard {
		return err
	}
	for _, c := range p.trials.Selected {
		if c.Leaderboard == nil {
			return fmt.Errorf("--scoring bfcl grades only the leaderboard's own files, and %s is not one", c.Suite.File)
		}
	}
	return nil
}

func (p *Plan) openAnswers(settings *plan.Settings) (err error) {
	if len(settings.Models) == 0 {
		file := filepath.Base(p.options.Answers[0])
		settings.Models = []*runfile.Model{{Name: strings.TrimSuffix(file, filepath.Ext(file))}}
	}
	p.answers, err = answers.Read(p.options.Answers, settings.Scoring == leaderboard, p.suites...)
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

// describeRevision gives a sink the revision, and all of today's definitions to set beside its own.
func (p *Plan) describeRevision(lines *trialLines) error {
	if p.revision == nil {
		return nil
	}
	all := make([]int, p.trials.ToolTotal())
	for index := range all {
		all[index] = index
	}
	if err := lines.describe(all); err != nil {
		return err
	}
	return lines.sink(p.revision.line)
}

// Close releases the plan's files.
func (p *Plan) Close() error {
	if p.recording == nil {
		return nil
	}
	p.recall = nil
	return p.recording.Close()
}
