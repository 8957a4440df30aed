package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

// Gate runs suites and judges them, as `tooltrial run` does. The report's Verdict says whether the gates hold.
// If the run stops early, the report comes with a *[StoppedError].
func Gate(ctx context.Context, options *Options, all ...*suites.Suite) (*reports.Report, error) {
	p, err := newPlan(ctx, options, all)
	if err != nil {
		return nil, err
	}
	gates := &reports.Options{MinPass: p.Header.MinPass, Baseline: p.baseline, OneShard: p.Header.Shard.Of > 1}
	if err := p.planned.CheckGates(gates); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	var results reports.Results
	_, err = p.Run(ctx, results.Add)
	err = errors.Join(err, p.Close())
	if results.Header() == nil {
		return nil, err
	}
	report, judging := results.Report(gates)
	return report, errors.Join(err, judging)
}

// Run runs suites and returns their trials. Trials that fail, or that get no
// answer, are results and not errors. If the run stops early, as when ctx ends,
// the error is a *[StoppedError] and the trials that ended are returned with it.
func Run(ctx context.Context, options *Options, all ...*suites.Suite) (*runfile.Run, error) {
	p, err := newPlan(ctx, options, all)
	if err != nil {
		return nil, err
	}
	run := new(runfile.Run)
	_, err = p.Run(ctx, run.Add)
	if _, stopped := errors.AsType[*StoppedError](err); err != nil && !stopped && len(run.Trials) == 0 {
		run = nil
	}
	return run, errors.Join(err, p.Close())
}

// StoppedError says why a run ended before its plan did. Its lines were closed properly, and marked as partial.
type StoppedError struct{ Cause error }

func (e *StoppedError) Error() string { return "the run stopped early: " + e.Cause.Error() }

// Unwrap returns the cause.
func (e *StoppedError) Unwrap() error { return e.Cause }

// Plan is a run that has been checked, and has asked nothing yet. It runs once, and must be closed.
type Plan struct {
	// Header opens the run file.
	Header *runfile.Header

	planned   *runs.Plan
	workspace *workspace.Workspace
	baseline  *reports.Results
}

// NewPlan checks the options against the suites, and decides every trial. For that it launches an [App], whose side
// requests are asked then.
func NewPlan(options *Options, all ...*suites.Suite) (*Plan, error) {
	return newPlan(context.Background(), options, all)
}

func newPlan(ctx context.Context, options *Options, all []*suites.Suite) (*Plan, error) {
	options = cmp.Or(options, &Options{})
	p := &Plan{workspace: &workspace.Workspace{Suites: slices.Clone(all), Access: options.access()}}
	request, err := options.request()
	if err != nil {
		return nil, err
	}
	if options.Baseline != nil {
		p.baseline = new(reports.Results)
		if err := options.Baseline(p.baseline.Add); err != nil || p.baseline.Header() == nil {
			return nil, cmp.Or(err, errors.New("the baseline holds no run"))
		}
		request.Follow(p.baseline.Header(), &p.workspace.Access)
	}
	if options.App == nil {
		p.workspace.App, err = p.workspace.RecordedApp()
	}
	if err == nil {
		p.planned, err = runs.NewPlan(ctx, p.workspace, request)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.Header = p.planned.Header
	p.Header.MinPass = options.MinPass
	return p, nil
}

// Describe gives a sink the header and the cases, as a run would begin.
func (p *Plan) Describe(sink runfile.Sink) error { return p.planned.Describe(sink) }

// Forecast estimates the run without asking anything or writing any file.
func (p *Plan) Forecast() ([]runfile.Forecast, error) { return p.planned.Forecast() }

// Prunable returns how many exchanges Prune or PruneAll would drop, without asking anything or writing any file.
func (p *Plan) Prunable(ctx context.Context) (int, error) { return p.planned.Prunable(ctx) }

// Outcome is what a run did to files.
type Outcome struct {
	// Pruned is the number of exchanges dropped from the recording.
	Pruned int
	// Batches holds the number of requests in each batch file, by its path.
	Batches map[string]int
}

// Run gives the sink each line as it is made, and holds no trial in memory. Errors are as for [Run].
func (p *Plan) Run(ctx context.Context, sink runfile.Sink) (Outcome, error) {
	outcome, err := p.planned.Run(ctx, sink)
	if outcome.Stopped != nil {
		err = errors.Join(&StoppedError{outcome.Stopped}, err)
	}
	return Outcome{Pruned: outcome.Pruned, Batches: outcome.Batches}, err
}

// Close releases the plan's files.
func (p *Plan) Close() error { return p.workspace.Close() }
