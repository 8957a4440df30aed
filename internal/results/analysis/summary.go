package analysis

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// DefaultMargin is the loss in pass rate that a tool count may cost and still hold.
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
	Verdict     Verdict      `json:"verdict"`
	Cells       []Cell       `json:"cells"`
	Timings     []Timing     `json:"timings"`
	Budgets     []Budget     `json:"budgets,omitempty"`
	Floors      []Floor      `json:"floors,omitempty"`
	Baseline    *Baseline    `json:"baseline,omitzero"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	Breakdowns  []Breakdown  `json:"breakdowns"`
	Notes       []string     `json:"notes,omitempty"`

	Header *runfile.Header `json:"-"`
	// Cases holds the run's cases in order.
	Cases []*runfile.Case `json:"-"`
	run   *Run
}

// Rate is the mean of the cases' rates with its 95% interval, from N trials of some cases.
type Rate struct {
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	N     int     `json:"n"`
	Cases int     `json:"cases"`
}

// Cell is one model with one variant at one tool count. A rate is nil where it applies to no trial.
type Cell struct {
	Arm
	// ToolCount is the largest number offered, where AllTools says that each case had its own.
	ToolCount int  `json:"tool_count"`
	AllTools  bool `json:"all_tools,omitzero"`
	Trials    int  `json:"trials"`
	Errors    int  `json:"errors"`
	// Refused is set where the server refused this count of a sweep for its size.
	Refused   bool  `json:"refused,omitzero"`
	Pass      *Rate `json:"pass"`
	Selection *Rate `json:"selection"`
	Valid     *Rate `json:"valid"`
	Arguments *Rate `json:"arguments"`
	Parallel  *Rate `json:"parallel"`
	// WithCalls and NoCall are the pass rates of the cases that expect a call, and of those that expect none.
	WithCalls *Rate `json:"with_calls"`
	NoCall    *Rate `json:"no_call"`
	// PassK is the chance that all of K repeats pass.
	PassK *Rate `json:"pass_k"`
	K     int   `json:"k,omitzero"`
	// CallsMade is the share of the expected calls that were made, whatever their arguments.
	CallsMade *float64 `json:"calls_made"`
	// PromptTokens, CompletionTokens and Cost are means for one trial.
	PromptTokens     float64  `json:"prompt_tokens"`
	CompletionTokens float64  `json:"completion_tokens"`
	Cost             *float64 `json:"cost"`
	// Distractors is set where every case was offered some.
	Distractors bool `json:"distractors,omitzero"`
	Mock        bool `json:"mock,omitzero"`

	source *cell
}

// Timing is how long the trials of the cell at the same index took, in milliseconds.
type Timing struct {
	Arm
	ToolCount int     `json:"tool_count"`
	Median    float64 `json:"latency_p50_ms"`
	P95       float64 `json:"latency_p95_ms"`
	FirstCall float64 `json:"first_call_p50_ms,omitzero"`
}

// Summarize judges the run. An error means that it cannot be compared with the baseline.
func (r *Run) Summarize(options Options) (*Summary, error) {
	r.failing.trim()
	r.passing.trim()
	s := &Summary{Header: r.Header, Cases: r.orderedCases(), run: r}
	for _, a := range r.orderedArms() {
		for _, c := range a.orderedCells() {
			s.Cells = append(s.Cells, s.describe(a, c))
			s.Timings = append(s.Timings, Timing{a.Arm, c.toolCount, quantile(c.latencies, 0.5), quantile(c.latencies, 0.95), quantile(c.firstCalls, 0.5)})
		}
		if budget := s.budget(a, cmp.Or(options.Margin, DefaultMargin)); budget != nil {
			s.Budgets = append(s.Budgets, *budget)
		}
		s.Breakdowns = append(s.Breakdowns, s.breakDown(a))
	}
	s.Comparisons = s.compareArms()
	if options.Baseline != nil {
		if err := r.Comparable(options.Baseline, options.OneShard); err != nil {
			return nil, err
		}
		if !options.OneShard {
			s.Baseline = s.compareWith(options.Baseline)
		}
	}
	s.judge(options)
	s.annotate()
	return s, nil
}

// rate returns a score's rate over the cases of a cell that are wanted.
func (s *Summary) rate(c *cell, score int, wanted func(*runfile.Case) bool) *Rate {
	return rateOf(s.tallies(c, score, wanted))
}

func (s *Summary) tallies(c *cell, score int, wanted func(*runfile.Case) bool) []stats.Tally {
	var tallies []stats.Tally
	for _, each := range s.Cases {
		if in := c.strata[each]; in != nil && !each.OffCurve && in.scores[score].repeats > 0 && (wanted == nil || wanted(each)) {
			tallies = append(tallies, in.scores[score].wide())
		}
	}
	return tallies
}

func rateOf(tallies []stats.Tally) *Rate {
	if len(tallies) == 0 {
		return nil
	}
	interval, _ := stats.PassRate(tallies)
	rate := &Rate{Rate: interval.Value, Low: interval.Low, High: interval.High, Cases: len(tallies)}
	for _, t := range tallies {
		rate.N += t.Repeats
	}
	return rate
}

// refused reports whether a count is too large for the server. If even the smallest is, the count is not the cause.
func (r *Run) refused(a *arm, c *cell) bool {
	return r.Header.Sweep && c.tooLarge > 0 && a.orderedCells()[0].tooLarge == 0
}

func (s *Summary) describe(a *arm, c *cell) Cell {
	result := Cell{Arm: a.Arm, ToolCount: c.toolCount, AllTools: c.level == 0, Trials: c.trials, Errors: c.errors, Refused: s.run.refused(a, c), Mock: a.mock,
		Pass: s.rate(c, 0, nil), Selection: s.rate(c, 1, nil), Valid: s.rate(c, 2, nil), Arguments: s.rate(c, 3, nil), Parallel: s.rate(c, 4, nil),
		WithCalls: s.rate(c, 0, func(each *runfile.Case) bool { return !each.NoCall }),
		NoCall:    s.rate(c, 0, func(each *runfile.Case) bool { return each.NoCall }), source: c}
	result.Distractors = s.Header.Sweep && len(s.Header.Suites) > 0 && !slices.ContainsFunc(s.Header.Suites, func(suite runfile.Suite) bool { return suite.OwnTools >= c.toolCount })
	if k := s.Header.Repeat; k > 1 {
		if all, _, defined := stats.PassK(s.tallies(c, 0, nil), k); defined {
			result.K, result.PassK = k, &Rate{all.Value, all.Low, all.High, result.Pass.N, result.Pass.Cases}
		}
	}
	if c.expected > 0 {
		result.CallsMade = new(float64(c.made) / float64(c.expected))
	}
	if answered := float64(c.trials - c.errors); answered > 0 {
		result.PromptTokens, result.CompletionTokens = float64(c.usage.Prompt)/answered, float64(c.usage.Completion)/answered
		if prices := s.run.model(a.Model).Prices; prices != nil {
			result.Cost = new(prices.Cost(c.usage) / answered)
		}
	}
	return result
}

func (r *Run) model(name string) runfile.Model {
	if i := slices.IndexFunc(r.Header.Models, func(m runfile.Model) bool { return m.Name == name }); i >= 0 {
		return r.Header.Models[i]
	}
	return runfile.Model{Name: name}
}

func quantile(values []float32, p float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	sorted := make([]float64, len(values))
	for i, v := range values {
		sorted[i] = float64(int64(v*1000+0.5)) / 1000
	}
	return stat.Quantile(p, stat.Empirical, sorted, nil)
}

// Row is one case in one cell.
type Row struct {
	Case *runfile.Case
	Cell *Cell
	// Column is the index of the cell.
	Column int
	// Scores follows ScoreNames.
	Scores [len(ScoreNames)]stats.Tally
	Errors int
	Reason Reason
	// Sample is a trial to show, failing if any did. It is nil past the limits on samples.
	Sample *runfile.Trial
}

// Fails is the number of repeats that failed.
func (r Row) Fails() int { return r.Scores[0].Repeats - r.Scores[0].Passes }

// Status is fail if any repeat failed, else error if any had one, else pass.
func (r Row) Status() runfile.Status {
	switch {
	case r.Fails() > 0:
		return runfile.Fail
	case r.Errors > 0:
		return runfile.Error
	}
	return runfile.Pass
}

// Rows yields each case in each cell that holds it, case by case.
func (s *Summary) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, c := range s.Cases {
			for i := range s.Cells {
				in := s.Cells[i].source.strata[c]
				if in == nil {
					continue
				}
				row := Row{Case: c, Cell: &s.Cells[i], Column: i, Errors: int(in.errors), Reason: in.why()}
				for score, t := range in.scores {
					row.Scores[score] = t.wide()
				}
				from := &s.run.failing
				if row.Status() == runfile.Pass {
					from = &s.run.passing
				}
				row.Sample = from.trials[position{c, row.Cell.Arm, row.Cell.source.level}]
				if !yield(row) {
					return
				}
			}
		}
	}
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

func (s *Summary) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *Summary) annotate() {
	var mocks []string
	for _, c := range s.Cells {
		if c.Mock && !slices.Contains(mocks, c.Model) {
			mocks = append(mocks, c.Model)
			s.note("%s is tooltrial's mock, which matches words and is no language model: its figures say nothing about a real one.", c.Model)
		}
		if c.Refused {
			s.note("%s: the server refused %d tools for their size in %d of %d trials, so that count is left out of the curve.", c.Arm, c.ToolCount, c.source.tooLarge, c.Trials)
		}
	}
	s.noteLeftOut()
	for _, suite := range s.Header.Suites {
		if len(suite.Clashes) > 0 {
			s.note("%s", suite.ClashWarning())
		}
	}
	if s.run.imported {
		s.note("These replies were imported, and the expectations were made from them, so they pass by construction. Run against a model to test anything.")
	}
	if s.Header.Scoring != "" {
		s.note("The pass rate is by the rules of %s; the other scores are by tooltrial's own.", s.Header.Scoring)
	}
	for _, b := range s.Breakdowns {
		if len(b.Repairs) > 0 {
			s.note("%s: the server bent the protocol, and its replies were repaired: %s. That is not held against the model.", b.Arm, ListCounts(b.Repairs, 10))
		}
	}
}

func (s *Summary) noteLeftOut() {
	left := s.Header.LeftOut
	if len(left) == 0 {
		return
	}
	cases := fmt.Sprintf("%s (%s)", phrase.Count(len(left), "case"), phrase.Some(left, 5))
	if !s.Header.OffCurveRuns {
		s.note("Left out, for needing more tools than the smallest count: %s.", cases)
		return
	}
	var verdicts tally
	for _, cell := range s.Cells {
		for c, in := range cell.source.strata {
			if c.OffCurve {
				verdicts = verdicts.plus(in.scores[passScore])
			}
		}
	}
	s.note("Left out of the curve, for needing more tools than the smallest count: %s. "+
		"They ran for the gate at the counts where they fit, and %s trials passed.", cases, fraction(verdicts))
}
