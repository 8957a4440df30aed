package plan

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/suites"
)

// Select returns the cases that a plan with this spec would select, for a command that plans no trials.
func Select(all []*suites.Suite, spec runfile.Spec) ([]*Case, error) {
	p := &Plan{Settings: Settings{Spec: spec}, suites: all}
	err := p.selectCases()
	return p.Selected, err
}
