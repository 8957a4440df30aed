package execute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

// prepareGates notes the gates in the header, and refuses before any request those that could not be judged.
func (r *Run) prepareGates(console Console, plan *harness.Plan) error {
	header := plan.Header
	r.OneShard = r.Trials.Shard.Of > 1
	header.MinPass = r.MinPass
	header.AwaitsBaseline = r.OneShard && r.Baseline != nil
	hasFloor := func(s runfile.Suite) bool { return len(s.Require) > 0 }
	gated := r.gated() || slices.ContainsFunc(header.Suites, hasFloor)
	if gated && r.OneShard && r.Out == "" && !r.DryRun && r.Trials.BatchOut == "" {
		return errors.New("floors and baselines apply after the shards are merged, so this shard needs --out; " +
			"then give every shard's file to `tooltrial report`")
	}
	if err := r.checkBaseline(plan.Describe); err != nil {
		return err
	}
	if r.use() != settings.Stored && header.Planned > 0 {
		r.warnOfSweep(console, plan)
	}
	return nil
}

// checkServed refuses a gate that is given servers and would test only the suite's own tools, which may be copies of
// what the servers once had.
func (r *Run) checkServed(all []*suites.Suite) error {
	if len(r.served) == 0 || r.Trials.Sweep && !r.gated() && r.Against == "" {
		return nil
	}
	var own []*tool.Definition
	for _, suite := range all {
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

// gated reports whether a flag gives a floor or a baseline.
func (r *Run) gated() bool { return r.MinPass != nil || r.Baseline != nil }

// hasGate reports whether the run was given anything to hold that can fail.
func (r *Run) hasGate(header *runfile.Header) bool {
	hasFloor := func(s runfile.Suite) bool { return len(s.Require) > 0 }
	return r.MinPass != nil && *r.MinPass > 0 || r.Baseline != nil || slices.ContainsFunc(header.Suites, hasFloor)
}

// warnOfSweep says what would disappoint, while nothing has been spent.
func (r *Run) warnOfSweep(console Console, plan *harness.Plan) {
	tooSmall := reports.SweepWarning(plan.Cases(), r.Margin)
	if tooSmall != "" && len(plan.Header.Counts) > 1 {
		console.Say("warning: %s", tooSmall)
	}
	for _, suite := range plan.Header.Suites {
		if len(suite.Clashes) > 0 {
			console.Say("warning: %s", suite.ClashWarning())
		}
	}
}

// withBaselineOutcome returns a closing line that says what the baseline came to, for `report --check`.
func (r *Run) withBaselineOutcome(end *runfile.End, results *reports.Results) *runfile.End {
	if r.Baseline == nil {
		return end
	}
	report, err := results.Report(&r.Options)
	if err != nil {
		return end // conclude reports it
	}
	noted := *end
	noted.Baseline = report.BaselineOutcome()
	return &noted
}

// followBaseline takes from the baseline the settings that were not given, unless stored answers decide them.
func (r *Run) followBaseline() {
	if r.Baseline == nil || r.use() == settings.Stored {
		return
	}
	t := &r.Trials
	then := r.Baseline.Header()
	if t.Repeat == 0 && !t.Auto {
		t.Auto = then.Auto != nil
	}
	if !t.Auto {
		t.Repeat = cmp.Or(t.Repeat, then.Repeat)
	} else if then.Auto != nil {
		r.Margin = cmp.Or(r.Margin, then.Auto.Margin)
	}
	t.Seed = cmp.Or(t.Seed, &then.Seed)
	if !t.Sweep {
		return
	}
	t.Pick = cmp.Or(t.Pick, then.Pick)
	t.Draw = cmp.Or(t.Draw, then.Draw)
	if len(t.Counts) == 0 {
		t.Counts = slices.Clone(then.Counts)
		if i := slices.Index(t.Counts, then.All); i >= 0 {
			t.Counts[i] = harness.AllTools
		}
	}
}

// prepareRounds gives the harness what it needs, should the run ask in rounds.
func (r *Run) prepareRounds() {
	r.Trials.Margin = r.Margin
	if r.Against != "" {
		r.Trials.Against = &harness.Revision{Ref: r.Against, Distractors: r.Distractors, Live: r.MCP.given()}
	}
	if r.Baseline != nil {
		r.Trials.Baseline = r.sendBaseline
	}
}

func (r *Run) sendBaseline(sink runfile.Sink) error {
	for _, path := range r.BaselineFiles {
		if err := runfile.Read(path, sink); err != nil {
			return err
		}
	}
	return nil
}

// conclude reports on whatever trials ended. trouble is what went wrong besides them, if anything did.
func (r *Run) conclude(console Console, results *reports.Results, trouble error) error {
	r.allowSuggestions(r.Line, r.Out)
	report, err := results.Report(&r.Options)
	if err == nil {
		err = r.publish(console, report)
	}
	if trouble != nil {
		console.Say("tooltrial: %v", trouble)
	}
	if err != nil {
		return err
	}
	if trouble != nil || report.Verdict.Status == reports.Incomplete {
		if trouble != nil || report.Verdict.Partial || !onlyUndecided(report) || r.limited() {
			r.sayHowToResume(console)
		}
		return Incomplete
	}
	return exitCode(&report.Verdict)
}

// onlyUndecided reports whether a run that asked in rounds has a verdict for every trial.
func onlyUndecided(report *reports.Report) bool {
	isError := func(share reports.Share) bool { return share.Name == gate.NoAnswer }
	return report.Decision != "" && !slices.ContainsFunc(report.Verdict.Account.NotJudged, isError)
}

func (r *Run) limited() bool { return r.Trials.MaxCalls > 0 || r.Trials.MaxCost > 0 }
