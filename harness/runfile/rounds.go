package runfile

// Auto is set in the header of a run that asked in rounds. Its Repeat and Planned are then those of the first round.
type Auto struct {
	// Margin is the loss in pass rate that the decision "holds" rules out.
	Margin float64 `json:"margin"`
}

// Confirmation is a trial that a comparison asked for, and that is in no rate: a variation, a further repeat of a
// suspect case, or any trial of a gate's base side. Repeat is its draw in a recording.
type Confirmation struct {
	Trial
	// Variation counts from 1, and is 0 where the user's messages were as written.
	Variation int `json:"variation,omitzero"`
	// OfBaseline is set where the request was that of a gate's base side. Tools is then empty.
	OfBaseline bool `json:"of_baseline,omitzero"`
}

func (*Confirmation) lineType() string { return "confirmation" }

// What a [Decision] can compare with.
const (
	// AgainstBaseline is an earlier run, or a [Revision].
	AgainstBaseline = "baseline"
	// AgainstArm is the model's base variant or, for that variant, the first model.
	AgainstArm = "arm"
	// AgainstCount is a sweep's smallest count.
	AgainstCount = "count"
)

// Decision is what one comparison came to in a run that asked in rounds.
type Decision struct {
	Against string `json:"against"`
	Model   string `json:"model"`
	Variant string `json:"variant"`
	// ToolCount is set for AgainstCount. The other comparisons take all counts together.
	ToolCount int `json:"tool_count,omitzero"`
	// Decision is worse, better, holds or undecided. Why says what ended an undecided one.
	Decision string `json:"decision"`
	Why      string `json:"why,omitempty"`
	// P is the one-sided p of the last test over all cases, and Repeats how many wordings or repeats each had had.
	P       float64 `json:"p"`
	Repeats int     `json:"repeats"`
	// LargestLoss is the loss in pass rate above which the results rule all out.
	LargestLoss float64 `json:"largest_loss"`
	// Change is over all those wordings.
	Change *Change `json:"change,omitzero"`
	// Confirmations counts those of its cases.
	Confirmations int `json:"confirmations"`
	// Broken holds the cases that the base side passes and the new side does not, and Healed the reverse.
	Broken []CaseTrials `json:"broken,omitempty"`
	Healed []CaseTrials `json:"healed,omitempty"`
	// Fragile cases flip with the wording. Unconfirmed ones were lost as written, and no variation could say why.
	Fragile     []CaseTrials `json:"fragile,omitempty"`
	Unconfirmed []CaseTrials `json:"unconfirmed,omitempty"`
	// Lost holds those that passed less often as written than on a base side that is in no baseline's file.
	Lost []CaseTrials `json:"lost,omitempty"`
	// Added holds those that the baseline lacks, and that were put to its side all the same.
	Added []CaseTrials `json:"added,omitempty"`
}

// Change is one of a pass rate, between bounds.
type Change struct {
	Change float64 `json:"change"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// AtLeast is set where the base side was asked only where a loss was possible. Gains are then unknown.
	AtLeast bool `json:"at_least,omitzero"`
}

// CaseTrials is how a case did on the two sides of a comparison, with its confirmations.
type CaseTrials struct {
	Suite      string `json:"suite"`
	Case       string `json:"case"`
	ToolCount  int    `json:"tool_count"`
	Passes     int    `json:"passes"`
	Failures   int    `json:"failures"`
	BasePasses int    `json:"base_passes"`
	BaseTrials int    `json:"base_trials"`
	// Fault words one of its failures, and Tools names those that it wanted, or called in failing.
	Fault string   `json:"fault,omitempty"`
	Tools []string `json:"tools,omitempty"`
}

// Rounds is what a run that asked in rounds came to.
type Rounds struct {
	Decisions []Decision `json:"decisions"`
	// Baseline stands for the results of the baseline that was given, if one was.
	Baseline string `json:"baseline,omitempty"`
	// Unasked counts the repeats of new and edited cases that the run stopped short of.
	Unasked int `json:"unasked,omitzero"`
	// Unanswered counts the confirmations that ended in an error, and Problem is one of those.
	Unanswered int      `json:"unanswered,omitzero"`
	Problem    *Problem `json:"problem,omitzero"`
	// BaseAnswers and BaseStored count the answers of a gate's base side, and those of them that a recording gave.
	// They are no part of the counts in [End].
	BaseAnswers int `json:"base_answers,omitzero"`
	BaseStored  int `json:"base_stored,omitzero"`
}

// Revision is the base side of a gate that has no baseline: the suites as git has them. It follows the cases.
type Revision struct {
	// Ref is the name that the user gave to Commit.
	Ref    string  `json:"ref"`
	Commit string  `json:"commit"`
	Tools  []*Tool `json:"tools"`
	// Cases holds, under today's ids, what the base side is asked. A case that is not here has no base side.
	Cases []*Case `json:"cases"`
	// Added and Removed name, as suite/case, those that only today's suites have, and only the revision's.
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Edited names those with other messages or expectations than they had.
	Edited []string `json:"edited,omitempty"`
	// Unchanged is set where no request differs and no floor is set, so that nothing is asked.
	Unchanged bool `json:"unchanged,omitzero"`
}

func (*Revision) lineType() string { return "revision" }
