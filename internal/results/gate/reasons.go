package gate

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Reason is something that decides a status. It is a [Condition], a [Floor] that failed, a [compare.Comparison] with
// the base side, a [changes.Change] whose cases got worse, or one of the other types in this file.
type Reason any

// Condition is a reason whose figures the Result and its run hold.
type Condition int

// The conditions.
const (
	FloorsHold Condition = iota
	// TrialsFailed is of the rule that all must pass.
	TrialsFailed
	TrialsErred
	// AwaitsBaseline is for shards that were given one, and are merged without it.
	AwaitsBaseline
	// FloorCoversUnrun is for a floor that covers some of the UnrunCases.
	FloorCoversUnrun
	OnlyPlaceholders
	// The others leave a run that asked in rounds undecided.
	BaselineUndecided
	OtherBaseline
	NewCasesUnasked
	ConfirmationsErred
)

// Gap is a missing part of the run, or of its baseline.
type Gap struct {
	Err        error
	OfBaseline bool
}

// Stored is a reason as the run file holds it, from the time when the run was made.
type Stored string

func storedReasons(outcome *runfile.BaselineOutcome) []Reason {
	var reasons []Reason
	for _, text := range outcome.Reasons {
		reasons = append(reasons, Stored(text))
	}
	if reasons == nil && outcome.Regression {
		return []Reason{Stored("a regression against the baseline")}
	}
	return reasons
}

// PassesNothing is an arm that has nothing to lose, as neither side passes a trial.
type PassesNothing struct{ Arm tally.Arm }

// NewlyRefused is a count that the server has come to refuse.
type NewlyRefused struct {
	Arm       tally.Arm
	ToolCount int
}

// NewCasesFail holds the new and edited cases that fail most of their repeats under an arm.
type NewCasesFail struct {
	Arm   tally.Arm
	Cases []FailingCase
}

// FailingCase is one of those, at one count.
type FailingCase struct {
	Label     string
	ToolCount int
	Verdicts  stats.Tally
}

// NewHarm names the cases in which an arm obeyed a result or made a forbidden call, where the log did not.
type NewHarm struct {
	Arm   tally.Arm
	Cases []string
}
