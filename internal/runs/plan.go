package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/answers"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/reports"
)

// Plan is a run that has been checked, and has asked nothing yet. It runs once.
type Plan struct {
	// Header opens the run file. Its MinPass and Command are the caller's to set.
	Header *runfile.Header

	workspace *workspace.Workspace
	// request is as it was given, and trials has what was made of it.
	request   Request
	trials    *plan.Plan
	recording *recording.File
	answers   *answers.Answers
	// recall plays from the recording alone, once it is needed.
	recall *conversation.Player
	// owed holds, in a replay, the setup that each variant of a model was last run with.
	owed map[modelVariant]recording.Setup
	// earlier or revision is the base side of a gate that asks in rounds.
	earlier    *earlierRun
	revision   *revisionSide
	unrecorded int
	warnings   []string
}

// NewPlan checks a request against the workspace, and decides every trial.
func NewPlan(ctx context.Context, w *workspace.Workspace, request Request) (*Plan, error) {
	request.Sweep = request.Sweep || len(request.Counts) > 0
	if request.Against != nil {
		request.Auto = new(runfile.Auto)
	}
	if err := cmp.Or(w.Check(), request.check(&w.Access)); err != nil {
		return nil, err
	}
	if err := capture(ctx, w, &request.Settings); err != nil {
		return nil, err
	}
	p := &Plan{workspace: w, request: request}
	settings, err := p.settle()
	if err != nil {
		return nil, err
	}
	p.trials, err = plan.New(w.Suites, settings)
	if err != nil {
		return nil, err
	}
	if err := p.checkTrials(); err != nil {
		return nil, err
	}
	p.countUnrecorded()
	p.Header = p.trials.Header()
	// A setup from an older recording may hold a real value.
	for i, model := range p.Header.Models {
		p.Header.Models[i].Params = withhold.Params(model.Params)
	}
	p.Header.Planned -= p.unrecorded
	p.Header.Warnings = slices.Concat(p.trials.Warnings, p.warnings, p.unselected(), p.copiedVariants(),
		w.AppWarnings())
	p.Header.Unrecorded = p.unrecorded
	p.Header.Started = time.Now().UTC().Truncate(time.Second)
	if err := p.readBaseSide(); err != nil {
		return nil, err
	}
	return p, nil
}

// settle returns the request's settings, with their models, and with what a replay takes from its recording.
func (p *Plan) settle() (_ plan.Settings, err error) {
	w := p.workspace
	settled := p.request
	settled.Gated = settled.Gated || settled.Against != nil
	settled.Models, err = w.Describe()
	switch {
	case err != nil:
	case len(w.Answers) > 0:
		err = p.openAnswers(&settled.Settings)
	case w.Replays():
		err = p.followRecording(&settled.Settings)
	}
	if err != nil {
		return plan.Settings{}, err
	}
	if settled.Judge, err = w.JudgeModel(); err != nil {
		return plan.Settings{}, err
	}
	// The recording may have had the run ask in rounds.
	err = settled.checkRounds(&w.Access)
	if settled.Auto != nil {
		settled.Auto = &runfile.Auto{Margin: cmp.Or(settled.Margin, compare.DefaultMargin)}
	}
	return settled.Settings, err
}

func (p *Plan) openAnswers(settings *plan.Settings) (err error) {
	w := p.workspace
	if len(settings.Models) == 0 {
		file := filepath.Base(w.Answers[0])
		settings.Models = []*runfile.Model{{Name: strings.TrimSuffix(file, filepath.Ext(file))}}
	}
	p.answers, err = answers.Read(w.Answers, settings.Scoring == leaderboard, w.Suites...)
	if err != nil {
		return err
	}
	repeats := p.answers.Repeats()
	if settings.Repeat > 0 && settings.Repeat != repeats {
		return fmt.Errorf("the answers hold %s, and --repeat asks for %d; number the answers to a case with \"repeat\"",
			phrase.Count(repeats, "repeat"), settings.Repeat)
	}
	settings.Repeat = repeats
	return nil
}

// checkTrials refuses, before any request, a trial that could not be asked or scored.
func (p *Plan) checkTrials() error {
	if p.answers != nil && len(p.trials.Retrievals()) > 0 {
		return errors.New("--answers holds no searches, so it cannot score a suite that has retrieve")
	}
	err := cmp.Or(p.checkAPIs(), p.checkRetrievers(), workspace.CheckJudged(p.trials))
	if err != nil || p.trials.Scoring != leaderboard {
		return err
	}
	for _, c := range p.trials.Selected {
		if c.Leaderboard == nil {
			return fmt.Errorf("--scoring bfcl grades only the leaderboard's own files, and %s is not one", c.Suite.File)
		}
	}
	return nil
}

// readBaseSide reads what a run that asks in rounds is gated against.
func (p *Plan) readBaseSide() (err error) {
	h := p.Header
	switch {
	case h.Auto == nil:
	case p.request.Against != nil:
		p.revision, err = newRevisionSide(p)
	case p.request.Baseline != nil:
		p.earlier, err = readEarlierRun(p)
	case len(h.Variants) < 2 && len(h.Models) < 2 && len(h.Counts) < 2:
		return errors.New("--repeat auto needs something to compare: --against, --baseline, a variant, " +
			"a second model, or a sweep's counts. To make a baseline, give a number of repeats")
	}
	if p.asksNothing() {
		h.Planned = 0
	}
	return err
}

// asksNothing reports whether the run can pass unasked, as no request differs from its revision's.
func (p *Plan) asksNothing() bool { return p.revision != nil && p.revision.line.Unchanged }

// CheckGates refuses, before any request, gates that the run could not be held to.
func (p *Plan) CheckGates(gates *reports.Options) error {
	if gates.Baseline == nil {
		return gates.Check()
	}
	alone, err := gates.Baseline.Report(nil)
	if err == nil && alone.Verdict.Partial {
		err = fmt.Errorf("the baseline is %s", strings.Join(alone.Verdict.Reasons, "; "))
	}
	var planned reports.Results
	if err := errors.Join(err, p.Describe(planned.Add)); err != nil {
		return err
	}
	_, err = planned.Report(gates)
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

// describeAll is Describe, followed by the revision if there is one, with all of today's definitions to set beside it.
func (p *Plan) describeAll(lines *trialLines) error {
	if err := p.Describe(lines.sink); err != nil || p.revision == nil {
		return err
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
