package analysis

import (
	"cmp"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// DefaultMargin is the loss in pass rate that a comparison must rule out in order to hold.
const DefaultMargin = 0.05

// Options are the gates that a run is held to.
type Options struct {
	// MinPass, if set, takes the place of the floor stored with the run.
	MinPass  *float64
	Baseline *Run
	Margin   float64
	// OneShard says that the other shards are expected elsewhere, so gates over the whole run wait.
	OneShard bool
	// Unchecked leaves a failure that is no floor's, and not of the baseline given here, unjudged.
	Unchecked bool
}

// Summary is the one view of a run from which every report is made.
type Summary struct {
	// Decision is the worst of the Decisions, where the run asked in rounds.
	Decision  string             `json:"decision,omitempty"`
	Decisions []runfile.Decision `json:"decisions,omitempty"`

	Verdict     Verdict            `json:"verdict"`
	Cells       []Cell             `json:"cells"`
	Timings     []Timing           `json:"timings"`
	Retrieval   []Retrieval        `json:"retrieval,omitempty"`
	Designs     []Design           `json:"designs,omitempty"`
	Budgets     []Budget           `json:"budgets,omitempty"`
	Floors      []CheckedFloor     `json:"floors,omitempty"`
	Baseline    *Baseline          `json:"baseline,omitzero"`
	Comparisons []Comparison       `json:"comparisons,omitempty"`
	Embedding   *runfile.Embedding `json:"embedding,omitzero"`
	// Fragile holds the cases that were seen to flip with the wording.
	Fragile    []CaseChange `json:"fragile,omitempty"`
	Breakdowns []Breakdown  `json:"breakdowns"`
	Notes      []string     `json:"notes,omitempty"`

	Header *runfile.Header `json:"-"`
	// Cases holds the run's cases in order.
	Cases  []*runfile.Case `json:"-"`
	run    *Run
	margin float64
	// otherBaseline is set where the baseline is not the one against which the rounds were asked.
	otherBaseline bool
}

// Summarize judges the run. An error means that it cannot be compared with the baseline.
func (r *Run) Summarize(options Options) (*Summary, error) {
	if options.Baseline != nil {
		if err := r.Comparable(options.Baseline, options.OneShard); err != nil {
			return nil, err
		}
	}
	r.failing.trim()
	r.passing.trim()
	s := &Summary{Header: r.Header, Cases: r.orderedCases(), run: r}
	if auto := r.Header.Auto; auto != nil {
		options.Margin = cmp.Or(options.Margin, auto.Margin)
		s.Header = new(*r.Header)
		s.Header.Repeat = max(r.repeats, 1)
		s.takeDecisions(options.Baseline)
	}
	s.margin = cmp.Or(options.Margin, DefaultMargin)
	for _, a := range r.orderedArms() {
		s.addArm(a)
	}
	s.Comparisons = s.compareArms()
	s.Embedding = s.run.embedding()
	s.Designs = s.weighDesigns()
	if base := cmp.Or(options.Baseline, r.baseAtRevision); base != nil && !options.OneShard {
		s.Baseline = s.compareWith(base)
	}
	s.decideAll()
	s.judge(options)
	s.annotate()
	return s, nil
}

func (s *Summary) addArm(a *arm) {
	for _, c := range a.orderedCells() {
		s.Cells = append(s.Cells, s.describe(a, c))
		if c.whenFound.repeats > 0 || c.missed > 0 {
			s.Retrieval = append(s.Retrieval, retrievalOf(a.Arm, c))
		}
		s.Timings = append(s.Timings, timingOf(a.Arm, c))
	}
	if budget := s.budget(a, s.margin); budget != nil {
		s.Budgets = append(s.Budgets, *budget)
	}
	s.Breakdowns = append(s.Breakdowns, s.breakDown(a))
}

// ToolName returns the name of the tool with this index in the run file.
func (s *Summary) ToolName(index int) string { return s.run.toolName(index) }

// Label names a case, with its suite where the run has several.
func (s *Summary) Label(c *runfile.Case) string {
	if len(s.Header.Suites) == 1 {
		return c.ID
	}
	return c.Suite + "/" + c.ID
}
