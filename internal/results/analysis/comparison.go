package analysis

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
	// P is for a gain where that is the outcome, or where two arms show no difference and the rate rose.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Pairs counts the cases at each count. SameReplies counts those where both sides hold the very same replies.
	Pairs       int `json:"pairs"`
	SameReplies int `json:"same_replies"`
	// Unpaired counts the cases at each count that have a verdict on one side alone.
	Unpaired int           `json:"unpaired"`
	Scores   []ScoreChange `json:"scores"`
	Broke    []CaseChange  `json:"broke"`
	Healed   []CaseChange  `json:"healed"`
	// Effect is nil where no case pairs.
	Effect *Effect `json:"effect"`
	// Detectable is the smallest drop over all cases that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`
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
	// Certain is set where the change by itself is more than noise.
	Certain bool   `json:"certain"`
	Reason  string `json:"reason,omitempty"`

	change float64
	// tools names those that the case needs, and the one at fault.
	tools []string
}
