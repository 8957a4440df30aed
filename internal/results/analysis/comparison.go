package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Alpha is the chance of a false alarm, which all of a report's comparisons share.
const Alpha = 0.05

// The outcomes of a comparison.
const (
	Worse        = "worse"
	Better       = "better"
	NoneDetected = "none_detected"
)

// Comparison is a paired comparison of two arms, on the same cases and tool counts.
type Comparison struct {
	Base     Arm    `json:"base"`
	New      Arm    `json:"new"`
	Outcome  string `json:"outcome"`
	Sentence string `json:"sentence"`
	// Decision is set where the run asked in rounds: Worse, Better, Holds or LeftOpen.
	Decision string `json:"decision,omitempty"`
	// P is the one-sided p of the test over all pairs, and Alpha this comparison's share of false alarms.
	// P is in the direction of the change.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Pairs counts the cases at each count. SameReplies counts those where both sides hold the very same replies.
	Pairs       int `json:"pairs"`
	SameReplies int `json:"same_replies"`
	// Unpaired counts the cases at each count that have a verdict on one side alone.
	Unpaired int `json:"unpaired"`
	// Scores are as written. A revision's side is not asked everywhere, so it has none, and no Effect.
	Scores []ScoreChange `json:"scores"`
	// Broke and Healed hold the cases whose pass rate fell and rose, those that are Certain first.
	Broke  []CaseChange `json:"broke"`
	Healed []CaseChange `json:"healed"`
	// Effect is nil where no case pairs.
	Effect *Effect `json:"effect"`
	// Detectable is the smallest drop over all cases that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`

	unconfirmed []runfile.CaseTrials
}

// ScoreChange is one score over the cases that pair. For the pass rate, Base and New cover all cases of their side.
type ScoreChange struct {
	Score string  `json:"score"`
	Base  float64 `json:"base"`
	New   float64 `json:"new"`
	Difference
}

// CaseChange is a case whose pass rate differs.
type CaseChange struct {
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	// Before and After read as passes/repeats.
	Before string `json:"before"`
	After  string `json:"after"`
	// Certain is set where the rule found that the case broke or healed. Before and After then cover its variations.
	Certain bool   `json:"certain"`
	Reason  string `json:"reason,omitempty"`
	// Tools names those that the case wanted, or called in failing.
	Tools []string `json:"tools,omitempty"`

	change float64
}

// Certain returns those of a comparison's changed cases that are more than noise.
func Certain(changes []CaseChange) []CaseChange {
	if doubtful := slices.IndexFunc(changes, func(c CaseChange) bool { return !c.Certain }); doubtful >= 0 {
		return changes[:doubtful]
	}
	return changes
}

// Labels names each case once, however many counts it changed at.
func Labels(changes []CaseChange) []string {
	var labels []string
	seen := map[string]bool{}
	for _, change := range changes {
		if !seen[change.Case] {
			seen[change.Case] = true
			labels = append(labels, change.Case)
		}
	}
	return labels
}
