package trialtest

import (
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports"
)

// PassAtLeast succeeds for a run that `--min-pass` with this rate would pass. A run is a
// *runfile.Run, a *reports.Results or the path of a run file. An incomplete one fails the test even under NotTo.
func PassAtLeast(rate float64) types.GomegaMatcher {
	return &matcher{claim: fmt.Sprintf("pass at a rate of %g or more", rate), judge: func(actual any) (verdict, error) {
		return gate(actual, &reports.Options{MinPass: &rate})
	}}
}

// ShowNoRegression succeeds for a run that `--baseline` would pass. Both are given as for [PassAtLeast].
func ShowNoRegression(baseline any) types.GomegaMatcher {
	return &matcher{claim: "show no regression", judge: func(actual any) (verdict, error) {
		before, err := resultsOf(baseline)
		if err != nil {
			return verdict{}, err
		}
		return gate(actual, &reports.Options{Baseline: before})
	}}
}

func resultsOf(run any) (*reports.Results, error) {
	switch run := run.(type) {
	case string:
		return reports.Read(run)
	case *runfile.Run:
		if run != nil {
			return reports.Of(run)
		}
	case *reports.Results:
		if run != nil {
			return run, nil
		}
	}
	return nil, fmt.Errorf("want a run, its results or its file, got %#v", run)
}

func gate(run any, options *reports.Options) (verdict, error) {
	results, err := resultsOf(run)
	if err != nil {
		return verdict{}, err
	}
	report, err := results.Report(options)
	if err != nil {
		return verdict{}, err
	}
	if report.Verdict.Status == reports.Incomplete {
		return verdict{}, errors.New(report.String())
	}
	return verdict{report.Verdict.Status == reports.Passed, report.String()}, nil
}
