package trialtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

type runner struct {
	suite   *suites.Suite
	options *harness.Options
	// replayed is the whole suite, since a replay costs nothing and opening its file for each case would.
	replayed func() (map[string]*outcome, error)
}

type outcome struct {
	described *runfile.Case
	trials    []*runfile.Trial
}

func newRunner(suite *suites.Suite, options *harness.Options) (*runner, []*suites.Case, error) {
	r := &runner{suite: suite, options: cmp.Or(options, &harness.Options{})}
	r.replayed = sync.OnceValues(func() (map[string]*outcome, error) {
		return play(context.Background(), r.options, suite)
	})
	cases, err := selectCases(suite, r.options)
	return r, cases, err
}

// selectCases returns the cases that the options' filters keep. It plans with the mock, since the models may not be
// known until a spec runs.
func selectCases(suite *suites.Suite, options *harness.Options) ([]*suites.Case, error) {
	filters := &harness.Options{
		Models: []harness.Model{{Name: harness.Mock}},
		Cases:  options.Cases,
		Tags:   options.Tags,
		Shard:  options.Shard,
	}
	plan, err := harness.NewPlan(filters, suite)
	if err != nil {
		return nil, err
	}
	outcomes := map[string]*outcome{}
	err = errors.Join(plan.Describe(collector(outcomes)), plan.Close())
	var selected []*suites.Case
	for _, c := range suite.Cases {
		if outcomes[c.ID] != nil {
			selected = append(selected, c)
		}
	}
	return selected, err
}

func collector(outcomes map[string]*outcome) runfile.Sink {
	return func(line runfile.Line) error {
		switch line := line.(type) {
		case *runfile.Case:
			outcomes[line.ID] = &outcome{described: line}
		case *runfile.Trial:
			outcomes[line.Case].trials = append(outcomes[line.Case].trials, line)
		}
		return nil
	}
}

// play runs a suite, and waits its turn while another process extends the recording.
func play(ctx context.Context, options *harness.Options, suite *suites.Suite) (map[string]*outcome, error) {
	for {
		plan, err := harness.NewPlan(options, suite)
		if err != nil {
			return nil, err
		}
		outcomes := map[string]*outcome{}
		_, err = plan.Run(ctx, collector(outcomes))
		err = errors.Join(err, plan.Close())
		if !errors.Is(err, recording.ErrBusy) || ctx.Err() != nil {
			return outcomes, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (r *runner) outcomes(ctx context.Context, c *suites.Case) (map[string]*outcome, error) {
	if len(r.options.Replay) > 0 {
		return r.replayed()
	}
	suite := *r.suite
	suite.Cases = []*suites.Case{c}
	options := *r.options
	options.Cases = []string{c.ID}
	options.Tags = nil
	return play(ctx, &options, &suite)
}

// check returns why a case does not pass, in the command line's words.
func (r *runner) check(ctx context.Context, c *suites.Case) error {
	outcomes, err := r.outcomes(ctx, c)
	if err != nil {
		return err
	}
	result := outcomes[c.ID]
	if result == nil || len(result.trials) == 0 {
		return errors.New("the case was not run: it needs more tools than the smallest count")
	}
	for _, t := range result.trials {
		if t.Status != runfile.Pass {
			status := strings.ToUpper(string(t.Status))
			return fmt.Errorf("%s %s/%s · %s · %s:%d\n%s",
				status, t.Suite, t.Case, t.Model, c.File, c.Line, reports.Explain(result.described, t))
		}
	}
	return nil
}
