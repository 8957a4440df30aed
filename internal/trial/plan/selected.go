package plan

import "github.com/tooltrial/tooltrial/suites"

// Select returns the cases that a plan with these filters would select, for a command that plans no trials.
func Select(all []*suites.Suite, cases, tags []string) ([]*Case, error) {
	p := &Plan{Settings: Settings{Cases: cases, Tags: tags}, suites: all}
	err := p.selectCases()
	return p.Selected, err
}
