// Package trialtest runs suites inside Go tests, and has Gomega matchers for replies, trials and runs.
//
// One call makes a Ginkgo spec of each case in a suite file:
//
//	var _ = trialtest.DescribeFile("shop.yaml", &harness.Options{Replay: []string{"shop.jsonl"}})
//
// [RunFile] does the same for plain tests. A case passes when all its trials do.
// Limits such as MaxCalls apply to each case by itself.
//
// The package assumes only that it runs inside a test. Its verdicts come from the command line's own scoring.
package trialtest

import (
	"cmp"
	"strings"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/tooltrial/tooltrial/harness"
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
