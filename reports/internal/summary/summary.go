// Package summary gathers a run, asks each part of the judge about it, and sets the answers out with their words.
// Every format of report is drawn from the one [Summary].
package summary

import (
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// Run gathers all that reports need of a run's lines. Its zero value is ready for Add.
type Run struct {
	tally.Run
	counter breakdown.Counter
	samples *samples.Store
}

// Add is the sink for the lines.
func (r *Run) Add(line runfile.Line) error {
	if r.samples == nil {
		r.samples = samples.NewStore()
		r.counter = breakdown.Counter{}
	}
	if err := r.Run.Add(line); err != nil {
		return err
	}
	if t, isTrial := line.(*runfile.Trial); isTrial {
		c, cell := r.Locate(t)
		r.counter.Add(c, cell.Series, t)
		r.samples.Add(c, cell, t)
	}
	return nil
}

// Summary is a judged run. Its fields are the members of the JSON report.
type Summary struct {
	// Decision is the worst of the Decisions, where the run asked in rounds.
	Decision  string             `json:"decision,omitempty"`
	Decisions []runfile.Decision `json:"decisions,omitempty"`

	Verdict     wording.Verdict       `json:"verdict"`
	Cells       []rates.Cell          `json:"cells"`
	Timings     []rates.Timing        `json:"timings"`
	Retrieval   []rates.Retrieval     `json:"retrieval,omitempty"`
	Designs     []compare.Design      `json:"designs,omitempty"`
	Budgets     []wording.Budget      `json:"budgets,omitempty"`
	Floors      []gate.Floor          `json:"floors,omitempty"`
	Baseline    *wording.Baseline     `json:"baseline,omitzero"`
	Comparisons []wording.Comparison  `json:"comparisons,omitempty"`
	Embedding   *runfile.Embedding    `json:"embedding,omitzero"`
	Side        *runfile.SideRequests `json:"side_requests,omitzero"`
	// Fragile holds the cases that were seen to flip with the wording.
	Fragile    []compare.CaseChange  `json:"fragile,omitempty"`
	Breakdowns []breakdown.Breakdown `json:"breakdowns"`
	Notes      []string              `json:"notes,omitempty"`

	// Header has the repeats that the rounds came to.
	Header *runfile.Header `json:"-"`
	Cases  []*runfile.Case `json:"-"`
	Run    *Run            `json:"-"`
	Gate   *gate.Result    `json:"-"`
}

// Summarize judges the run. An error means that it cannot be compared with the baseline.
func (r *Run) Summarize(options gate.Options) (*Summary, error) {
	judged, err := gate.Apply(&r.Run, options)
	if err != nil {
		return nil, err
	}
	r.samples.Trim()
	s := &Summary{
		Decision:    judged.Decision,
		Decisions:   judged.Decisions,
		Designs:     judged.Designs(),
		Floors:      judged.Floors,
		Comparisons: wording.OfComparisons(r.Header, judged.Arms()),
		Embedding:   r.Embedding(),
		Side:        r.SideRequests(),
		Fragile:     judged.Fragile(),
		Header:      new(*r.Header),
		Cases:       slices.Clone(r.Cases),
		Run:         r,
		Gate:        judged,
	}
	s.Header.Repeat = r.Repeats()
	for _, a := range r.Arms() {
		s.addArm(a)
	}
	words := wording.Judged{
		Tallies: &r.Run, Gate: judged, Comparisons: s.Comparisons, Budgets: s.Budgets, Breakdowns: s.Breakdowns,
	}
	s.Verdict = words.Verdict()
	s.Baseline = words.Baseline()
	s.Notes = words.Notes()
	return s, nil
}

func (s *Summary) addArm(a *tally.Series) {
	for _, c := range a.Cells() {
		s.Cells = append(s.Cells, rates.OfCell(c))
		s.Timings = append(s.Timings, rates.TimingOf(c))
		if retrieval := rates.RetrievalOf(c); retrieval.Trials > 0 {
			s.Retrieval = append(s.Retrieval, retrieval)
		}
	}
	if budget := sweep.BudgetOf(s.Gate.Comparer, a); budget != nil {
		s.Budgets = append(s.Budgets, wording.OfBudget(*budget))
	}
	s.Breakdowns = append(s.Breakdowns, s.Run.counter.Of(a.Arm))
}

// Records returns every trial, by arm, case, count and repeat.
func (s *Summary) Records() []samples.Record { return s.Run.samples.Records(&s.Run.Run) }

// CountName is a cell's tool count as --counts takes it.
func (s *Summary) CountName(c *rates.Cell) string {
	if c.AllTools && s.Header.Sweep {
		return "all"
	}
	return strconv.Itoa(c.ToolCount)
}

// CountLabel also marks a count that is filled with distractors.
func (s *Summary) CountLabel(c *rates.Cell) string {
	if c.Distractors {
		return s.CountName(c) + "*"
	}
	return s.CountName(c)
}

// BaselineComparisons returns those with a gate's base side, if there is one.
func (s *Summary) BaselineComparisons() []wording.Comparison {
	if s.Baseline == nil {
		return nil
	}
	return s.Baseline.Comparisons
}

// CellsByCount returns one cell for each count, the smallest first.
func (s *Summary) CellsByCount() []rates.Cell {
	var cells []rates.Cell
	for _, c := range s.Cells {
		sameCount := func(other rates.Cell) bool { return s.CountName(&other) == s.CountName(&c) }
		if !slices.ContainsFunc(cells, sameCount) {
			cells = append(cells, c)
		}
	}
	slices.SortStableFunc(cells, func(a, b rates.Cell) int { return a.ToolCount - b.ToolCount })
	return cells
}

// CountNames lists a sweep's counts, the smallest first.
func (s *Summary) CountNames() []string {
	if !s.Header.Sweep {
		return nil
	}
	var names []string
	for _, c := range s.CellsByCount() {
		names = append(names, s.CountName(&c))
	}
	return names
}
