// Package runs plans and runs what a command asks of a workspace: a fixed plan, a comparison in rounds, or an
// experiment. It notes each in the recording, repeats what a recording notes, and prunes what is stale.
package runs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Request says which trials to run, and what they are gated against.
type Request struct {
	// Settings' models are the workspace's, and are filled in when the run is planned.
	plan.Settings
	// Prune drops from the recording what is stale, and PruneAll all that the run did not use.
	Prune, PruneAll bool
	// Baseline sends the lines of an earlier run. Only a run that asks in rounds reads it.
	Baseline func(runfile.Sink) error
	Against  *Revision

	baselineSpec runfile.Spec
}

const leaderboard = "bfcl"

// Prunes reports whether the run drops anything from its recording.
func (r *Request) Prunes() bool { return r.Prune || r.PruneAll }

var errNoModel = errors.New(`no model is set; the model "mock" needs no key`)

// check refuses a request that is out of range, or that does not go with where the answers come from.
func (r *Request) check(a *workspace.Access) error {
	answered := len(a.Answers) > 0
	isDesign := func(v plan.Variant) bool { return v.Design != nil }
	switch {
	case len(a.Models) == 0 && !a.Replays() && !answered && (a.App == nil || a.App.Reach == nil):
		return errNoModel
	case a.App != nil && !a.App.ThroughClient && r.Against != nil:
		return errors.New("--against runs nothing from git, so it cannot see what the program sent there; " +
			"run that version with --out base.jsonl, and gate this one with --baseline base.jsonl --repeat auto")
	case r.Sweep && len(r.Counts) == 0 && !a.Replays():
		return errors.New("a sweep needs counts, such as --counts 5,10,20")
	case r.Scoring != "" && slices.ContainsFunc(r.Variants, isDesign):
		return errors.New("the leaderboard's grader knows only its own tools, so --scoring goes with no design")
	case r.Scoring != "" && r.Scoring != leaderboard:
		return fmt.Errorf("scoring must be %s or left out, not %q", leaderboard, r.Scoring)
	case answered && (len(a.Models) > 1 || len(r.Variants) > 0 || len(r.Counts) > 0):
		return errors.New("--answers holds what one model did with the suite's own tools, " +
			"so it goes with no variants, counts or second model")
	}
	return cmp.Or(r.checkRounds(a), r.checkPruning(a))
}

// checkRounds refuses to ask in rounds where they could not follow one another.
func (r *Request) checkRounds(a *workspace.Access) error {
	stored := a.Batched() || len(a.Answers) > 0
	switch {
	case r.Against != nil && r.Baseline != nil:
		return errors.New("give --against or --baseline, not both")
	case r.Against != nil && (r.Repeat > 0 || r.Shard.Of > 1 || stored):
		return errors.New("--against asks in rounds, each chosen by the last one's answers, " +
			"so it goes with no number of repeats, no --shard, no batch and no --answers")
	case r.Auto == nil:
		return nil
	case r.Repeat > 0:
		return errors.New("give Auto or Repeat, not both")
	case r.Shard.Of > 1:
		return errors.New("--repeat auto decides on all the cases together, so it goes with no --shard; " +
			"raise --concurrency, or give the shards a number of repeats")
	case stored:
		return errors.New("--repeat auto chooses each round by the last one's answers, " +
			"so it goes with no batch and no --answers")
	case !(r.Margin == 0 || r.Margin >= 0.001 && r.Margin < 1):
		return fmt.Errorf("the margin must be from 0.001 to below 1, not %v", r.Margin)
	}
	return nil
}

func (r *Request) checkPruning(a *workspace.Access) error {
	switch {
	case !r.Prunes():
		return nil
	case a.Record == "" && len(a.Replay) != 1:
		return errors.New("--prune needs one recording")
	case r.Selects() || r.Shard.Of > 1 || a.Batched():
		return errors.New("--prune needs a whole run, with no --case, --tag, --shard or batch")
	case r.Prune && r.PruneAll:
		return errors.New("give --prune or --prune-all, not both")
	}
	return nil
}

// Follow takes from a baseline what the request leaves unsaid, unless stored answers decide that.
func (r *Request) Follow(baseline *runfile.Header, a *workspace.Access) {
	r.baselineSpec = baseline.Spec
	if !a.Replays() && len(a.Answers) == 0 {
		r.Spec = r.Inherit(baseline.AsBaseline())
	}
}
