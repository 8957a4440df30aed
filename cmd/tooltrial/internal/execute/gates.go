package execute

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/reports"
)

// prepareGates reads the baseline, and has the request follow it.
func (r *Run) prepareGates(w *workspace.Workspace) error {
	gates := &r.Reporting
	if err := gates.prepare(); err != nil {
		return err
	}
	gates.OneShard = r.Shard.Of > 1
	r.Gated = gates.MinPass != nil || gates.Baseline != nil
	r.Margin = gates.Margin
	if gates.Baseline != nil {
		r.Baseline = runfile.File(gates.BaselineFiles...)
		r.Follow(gates.Baseline.Header(), &w.Access)
		gates.Margin = r.Margin
	}
	return nil
}

// checkServed refuses a gate that is given servers and would test only the suite's own tools, which may be copies of
// what the servers once had.
func (r *Run) checkServed(w *workspace.Workspace) error {
	if len(w.Served) == 0 || r.Sweep && !r.Gated && r.Against == nil {
		return nil
	}
	var own []*tool.Definition
	for _, suite := range w.Suites {
		for _, c := range suite.Cases {
			own = append(own, c.Needs...)
		}
	}
	if len(own) == 0 || slices.ContainsFunc(own, tool.IsServed) {
		return nil
	}
	return fmt.Errorf("no case uses a tool that the MCP servers list, so only the suite's own, such as %s, would be "+
		"tested; to offer the servers' tools beside those, "+
		"name a file from `tooltrial tools --mcp` under tools", own[0].Name)
}

func hasFloor(s runfile.Suite) bool { return len(s.Require) > 0 }

func (r *Run) isGated(header *runfile.Header) bool {
	return r.Gated || slices.ContainsFunc(header.Suites, hasFloor)
}

// canFail is isGated, but for a floor of 0.
func (r *Run) canFail(header *runfile.Header) bool {
	floor := r.Reporting.MinPass
	return floor != nil && *floor > 0 || r.Baseline != nil || slices.ContainsFunc(header.Suites, hasFloor)
}

// warnOfSweep says what would disappoint, while nothing has been spent.
func warnOfSweep(say Say, plan *runs.Plan) {
	tooSmall := reports.SweepWarning(plan.Cases(), plan.Header.Margin)
	if tooSmall != "" && len(plan.Header.Counts) > 1 {
		say("warning: %s", tooSmall)
	}
	for _, suite := range plan.Header.Suites {
		if len(suite.Clashes) > 0 {
			say("warning: %s", suite.ClashWarning())
		}
	}
}

// withBaselineOutcome returns a closing line that says what the baseline came to, for `report --check`.
func (r *Run) withBaselineOutcome(end *runfile.End, results *reports.Results) *runfile.End {
	if r.Baseline == nil {
		return end
	}
	report, err := results.Report(&r.Reporting.Options)
	if err != nil {
		return end // it is reported with the verdict
	}
	noted := *end
	noted.Baseline = report.BaselineOutcome()
	return &noted
}
