package analysis

import (
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// What a tool count can be shown to do against the smallest, for prompts like these. In words, Holds is "safe" there,
// since a decision that holds is about these very cases.
const (
	Holds     = "holds"
	Drops     = "drops"
	Undecided = "not enough data"
)

// LeftOpen is the outcome on these cases where asking in rounds ended without a decision.
const LeftOpen = "undecided"

// Budget is how many tools an arm can take. It answers two questions: whether accuracy dropped on these very cases,
// and how far it is safe for prompts like these.
type Budget struct {
	Arm
	// Reference is the smallest count that was answered, with which the others are compared.
	Reference int `json:"reference"`
	// Tools is the largest count that is safe for prompts like these, or else Reference.
	Tools int `json:"tools"`
	// Sentence is the answer for prompts like these, and TheseCases that for these very cases.
	Sentence   string `json:"sentence"`
	TheseCases string `json:"these_cases_sentence"`
	// Advice says what it would take to settle the first count that each question leaves open.
	Advice []string `json:"advice,omitempty"`
	// Trend words PerDoubling, and the loss that is ruled out where the margin is not.
	Trend  string  `json:"trend_sentence,omitempty"`
	Margin float64 `json:"margin"`
	// Cases is the number of cases that have a verdict at every count.
	Cases int `json:"cases"`
	// Draws counts the lists of tools, where all cases shared them. It is that of the count which has the fewest.
	Draws   int       `json:"draws,omitzero"`
	Omitted Omissions `json:"left_out,omitzero"`
	// Counts is empty, and PerDoubling zero, where no count but Reference was answered.
	Counts []CountChange `json:"counts"`
	// PerDoubling is for prompts like these.
	PerDoubling Difference `json:"per_doubling,omitzero"`

	// roundsMargin is that of a run which asked in rounds. Its report may be given another.
	roundsMargin float64
}

// Difference is a change in a rate, with its 95% interval.
type Difference struct {
	Change float64 `json:"change"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// AtLeast is set where gains are unknown, as the base side was asked only where a loss was possible.
	AtLeast bool `json:"at_least,omitzero"`
}

func differenceOf(i stats.Interval) Difference {
	return Difference{Change: i.Value, Low: i.Low, High: i.High}
}

// String writes the change in points.
func (d Difference) String() string {
	points := func(x float64) string { return strings.Replace(fmt.Sprintf("%+.1f", 100*x), "-0.0", "+0.0", 1) }
	if d.AtLeast {
		return fmt.Sprintf("at least %s [%s, …]", points(d.Change), points(d.Low))
	}
	return fmt.Sprintf("%s [%s, %s]", points(d.Change), points(d.Low), points(d.High))
}

// CountChange is the pass rate at one count against that at the smallest.
type CountChange struct {
	ToolCount int `json:"tool_count"`

	// Outcome is Holds, Drops or Undecided. It and the fields down to MoreCases are for prompts like these.
	Outcome string `json:"outcome"`
	// Better is set where a gain is shown.
	Better bool `json:"better,omitzero"`
	Difference
	// SupportedMargin is the smallest loss that the data rules out.
	SupportedMargin float64 `json:"supported_margin"`
	// MoreCases is nil where the count is decided, or waits only for a smaller one.
	MoreCases *Shortfall `json:"more_cases,omitzero"`

	// OnTheseCases is Worse, Better or NotShown. Asking in rounds can also make it Holds or LeftOpen.
	OnTheseCases string       `json:"on_these_cases"`
	Paired       PairedChange `json:"paired"`
	// MoreRepeats is nil where the count is decided, or a drop of the margin could have been seen.
	MoreRepeats *Shortfall `json:"more_repeats,omitzero"`
}

// PairedChange is the comparison of a count with the smallest. Its interval is for these very cases.
type PairedChange struct {
	Difference
	// Pairs counts the cases with a verdict at both counts. Lost and Won count those whose pass rate fell and rose.
	Pairs int `json:"pairs"`
	Lost  int `json:"lost"`
	Won   int `json:"won"`
	// Broke counts the cases that did. Wordings counts those that the change is over, where there were several.
	Broke    int `json:"broke"`
	Wordings int `json:"wordings,omitzero"`
	// SameReplies counts the pairs for which the model was asked only once, as a search gave it the same tools.
	SameReplies int `json:"same_replies,omitzero"`
	// P is one-sided, in the direction of the change. Alpha is this count's share of false alarms.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Detectable is the smallest drop that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`
}

// budget returns nil unless the arm was swept over several counts, and answered at one.
func (s *Summary) budget(a *arm, margin float64) *Budget {
	c := s.curveOf(a)
	if len(c.cells) == 0 || c.cells[0].toolCount == 0 || len(c.cells)+len(c.omitted.Counts) < 2 {
		return nil
	}
	b := &Budget{
		Arm:       a.Arm,
		Reference: c.cells[0].toolCount,
		Tools:     c.cells[0].toolCount,
		Margin:    margin,
		Cases:     len(c.complete),
		Draws:     len(s.drawsOf(c.cells[0])),
		Omitted:   c.omitted,
		Counts:    []CountChange{},
	}
	plan := outlookOf(&c, a.prices, margin)
	for _, at := range c.cells[1:] {
		change := func(rates []float64) float64 { return rates[1] - rates[0] }
		count := CountChange{ToolCount: at.toolCount}
		b.decide(&count, s.generalize(c.complete, []*cell{c.cells[0], at}, change), plan)
		count.test(s.countContest(a, &c, at, plan.alpha()).judge(), plan)
		s.adoptForCount(a.Arm, &count)
		b.Counts = append(b.Counts, count)
		b.Draws = min(b.Draws, len(s.drawsOf(at)))
	}
	if len(b.Counts) > 0 {
		b.PerDoubling = s.perDoubling(&c)
	}
	if s.Header.Auto != nil {
		b.roundsMargin = s.Header.Auto.Margin
	}
	b.word()
	return b
}

// decide answers for prompts like these, at the count that follows those in b.Counts.
func (b *Budget) decide(count *CountChange, general stats.General, plan outlook) {
	count.Difference = differenceOf(general.Interval())
	count.SupportedMargin = general.SupportedMargin()
	count.Better = general.Gains(plan.comparisons)
	withinMargin := count.SupportedMargin < b.Margin
	// A count holds only if all below it do. Testing in that fixed order needs no correction for their number.
	allBelowHold := len(b.Counts) == 0 || b.Counts[len(b.Counts)-1].Outcome == Holds
	switch {
	case withinMargin && allBelowHold:
		count.Outcome = Holds
		b.Tools = count.ToolCount
	case withinMargin:
		count.Outcome = Undecided
	case general.Drops(b.Margin, plan.comparisons):
		count.Outcome = Drops
	default:
		count.Outcome = Undecided
		count.MoreCases = plan.moreCases(general)
	}
}

// test answers for these very cases.
func (c *CountChange) test(j judged, plan outlook) {
	c.OnTheseCases = j.result()
	c.Paired = PairedChange{
		Difference: Difference{Low: -1, High: 1},
		Pairs:      len(j.pairs),
		Broke:      len(j.decision.Broken),
		P:          j.decision.P,
		Alpha:      j.rule.Alpha,
	}
	if len(j.pairs) == 0 {
		return
	}
	c.Paired.measure(j)
	if tested := j.tested(); c.OnTheseCases == NotShown && len(tested) > 0 {
		c.MoreRepeats = plan.moreRepeats(tested, c.Paired.Change)
	}
}

func (p *PairedChange) measure(j judged) {
	tallies := pairedTallies(j.pairs, passScore)
	p.Difference = j.difference(tallies)
	for _, each := range tallies {
		switch {
		case each.Change() > 0:
			p.Won++
		case each.Change() < 0:
			p.Lost++
		}
	}
	p.SameReplies = len(tallies) - len(j.tested())
	if p.SameReplies < p.Pairs {
		p.Detectable = j.detectable(j.fewestRepeats())
	}
}
