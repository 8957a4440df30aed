package runfile

// Auto is set in the header of a run that asked in rounds. Its Repeat and Planned are then those of the first round.
type Auto struct {
	// Margin is the loss in pass rate that the decision "holds" rules out.
	Margin float64 `json:"margin"`
}

// Confirmation is a fresh trial of a case that was suspected to have broken. It was asked because of the case's
// results, so it is in no rate, and has a type of line of its own. Repeat is its draw in a recording.
type Confirmation struct {
	Trial
	// OfBaseline is set where the request was the baseline's. Tools is then empty.
	OfBaseline bool `json:"of_baseline,omitzero"`
}

func (*Confirmation) lineType() string { return "confirmation" }

// What a [Decision] can compare with.
const (
	// AgainstBaseline is an earlier run.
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
	// P is the one-sided p of the last test over all cases, and Repeats how many they had had by then.
	P       float64 `json:"p"`
	Repeats int     `json:"repeats"`
	// LargestLoss is the loss in pass rate above which the results rule all out.
	LargestLoss float64 `json:"largest_loss"`
	// Confirmations counts those of its cases, and Broken holds the cases that they showed to have broken.
	Confirmations int          `json:"confirmations"`
	Broken        []BrokenCase `json:"broken,omitempty"`
}

// BrokenCase is a case that has never passed on the new side, in too many trials for chance.
type BrokenCase struct {
	Suite     string `json:"suite"`
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	// These take in the confirmations.
	Failures   int `json:"failures"`
	BasePasses int `json:"base_passes"`
	BaseTrials int `json:"base_trials"`
}

// Rounds is what a run that asked in rounds came to.
type Rounds struct {
	Decisions []Decision `json:"decisions"`
	// Baseline stands for the results of the baseline that was given, if one was.
	Baseline string `json:"baseline,omitempty"`
	// Unasked counts the repeats of new and edited cases that the run stopped short of.
	Unasked int `json:"unasked,omitzero"`
}
