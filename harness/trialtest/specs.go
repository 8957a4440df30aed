// Package trialtest runs suites inside Go tests, and has Gomega matchers for replies, trials and runs.
//
// One call makes a Ginkgo spec of each case in a suite file:
//
//	var _ = trialtest.DescribeFile("shop.yaml", &harness.Options{Replay: []string{"shop.jsonl"}})
//
// [RunFile] does the same for plain tests. A case passes when all its trials do.
// Limits such as MaxCalls apply to each case by itself.
package trialtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// DescribeFile is [DescribeSuite] for a suite file. A file that does not load gives one failing spec.
func DescribeFile(path string, options *harness.Options) bool {
	ginkgo.GinkgoHelper()
	suite, err := load.File(path, nil)
	if err != nil {
		return ginkgo.It(path, func() { ginkgo.Fail(err.Error()) })
	}
	return DescribeSuite(suite, options)
}

// DescribeSuite adds a Ginkgo container with a spec for each selected case, whose tags are its labels.
// The specs may run in parallel processes, which take turns at a recording that they extend.
// The options are read as each spec runs, so a setup node may still fill in the models.
func DescribeSuite(suite *suites.Suite, options *harness.Options) bool {
	ginkgo.GinkgoHelper()
	return ginkgo.Describe(suite.Name, func() {
		r, cases, err := newRunner(suite, options)
		if err != nil {
			ginkgo.It("selects its cases", func() { ginkgo.Fail(err.Error()) })
		}
		for _, c := range cases {
			place := types.CodeLocation{FileName: cmp.Or(c.File, suite.Name), LineNumber: c.Line}
			ginkgo.It(c.ID, labelsOf(c), place, func(ctx ginkgo.SpecContext) {
				if err := r.check(ctx, c); err != nil {
					ginkgo.Fail(err.Error())
				}
			})
		}
	})
}

// labelsOf replaces the characters that Ginkgo keeps for its label filters.
func labelsOf(c *suites.Case) (labels ginkgo.Labels) {
	for _, tag := range c.Tags {
		label := strings.Map(func(r rune) rune {
			if strings.ContainsRune("&|!,()/", r) {
				return '_'
			}
			return r
		}, strings.Trim(tag, ": \t"))
		labels = append(labels, cmp.Or(label, "_"))
	}
	return labels
}

// RunFile is [RunSuite] for a suite file.
func RunFile(t *testing.T, path string, options *harness.Options) {
	t.Helper()
	suite, err := load.File(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	RunSuite(t, suite, options)
}

// RunSuite runs each selected case as a subtest.
func RunSuite(t *testing.T, suite *suites.Suite, options *harness.Options) {
	t.Helper()
	r, cases, err := newRunner(suite, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			if err := r.check(t.Context(), c); err != nil {
				t.Error(err)
			}
		})
	}
}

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

func newRunner(suite *suites.Suite, options *harness.Options) (r *runner, selected []*suites.Case, err error) {
	r = &runner{suite: suite, options: cmp.Or(options, &harness.Options{})}
	r.replayed = sync.OnceValues(func() (map[string]*outcome, error) { return play(context.Background(), r.options, suite) })
	filters := harness.Options{Models: []harness.Model{{Name: harness.Mock}}, Cases: r.options.Cases, Tags: r.options.Tags, Shard: r.options.Shard}
	plan, err := harness.NewPlan(&filters, suite)
	if err != nil {
		return nil, nil, err
	}
	outcomes := map[string]*outcome{}
	err = errors.Join(plan.Describe(collector(outcomes)), plan.Close())
	for _, c := range suite.Cases {
		if outcomes[c.ID] != nil {
			selected = append(selected, c)
		}
	}
	return r, selected, err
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

func play(ctx context.Context, options *harness.Options, suite *suites.Suite) (map[string]*outcome, error) {
	for {
		plan, err := harness.NewPlan(options, suite)
		if err != nil {
			return nil, err
		}
		outcomes := map[string]*outcome{}
		_, err = plan.Run(ctx, collector(outcomes))
		if err = errors.Join(err, plan.Close()); !errors.Is(err, recording.ErrBusy) || ctx.Err() != nil {
			return outcomes, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (r *runner) outcomes(ctx context.Context, c *suites.Case) (map[string]*outcome, error) {
	if len(r.options.Replay) > 0 {
		return r.replayed()
	}
	suite, options := *r.suite, *r.options
	suite.Cases, options.Cases, options.Tags = []*suites.Case{c}, []string{c.ID}, nil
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
			return fmt.Errorf("%s %s/%s · %s · %s:%d\n%s", strings.ToUpper(string(t.Status)), t.Suite, t.Case, t.Model, c.File, c.Line, reports.Explain(result.described, t))
		}
	}
	return nil
}
