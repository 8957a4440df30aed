package exports_test

import (
	"testing"

	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/trialtest"
	"github.com/tooltrial/tooltrial/suites"
)

func _() {
	is[func(string, ...any) trialtest.ExpectedCall](trialtest.Call)
	is[func(...trialtest.ExpectedCall) types.GomegaMatcher](trialtest.CallInParallel)
	is[func() types.GomegaMatcher](trialtest.CallNothing)
	is[func(string, ...any) types.GomegaMatcher](trialtest.CallTool)
	is[func(string, *harness.Options) bool](trialtest.DescribeFile)
	is[func(*suites.Suite, *harness.Options) bool](trialtest.DescribeSuite)
	is[func(...any) types.GomegaMatcher](trialtest.HaveValidArguments)
	is[func(float64) types.GomegaMatcher](trialtest.PassAtLeast)
	is[func(*testing.T, string, *harness.Options)](trialtest.RunFile)
	is[func(*testing.T, *suites.Suite, *harness.Options)](trialtest.RunSuite)
	is[func(any) types.GomegaMatcher](trialtest.ShowNoRegression)
}

func _(v *trialtest.Args) {
	is[*map[string]any](v)
}

var _ trialtest.ExpectedCall
