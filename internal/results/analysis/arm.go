package analysis

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Arm is one model with one variant of the definitions.
type Arm struct {
	Model   string `json:"model"`
	Variant string `json:"variant"`
}

// String leaves out the variant where it is the base.
func (a Arm) String() string {
	if a.Variant == runfile.BaseVariant {
		return a.Model
	}
	return a.Model + " / " + a.Variant
}

type arm struct {
	Arm
	// all is the level that was given as "all", or 0.
	all int
	// cells is keyed by tool count, with 0 for each case's own.
	cells  map[int]*cell
	prices *runfile.Prices
	mock   bool
	// searches is set where the tools are behind a search.
	searches bool
	// offered says, by a definition's index, whether any trial had it.
	offered []bool
	counters
}

func (r *Run) armFor(key Arm) *arm {
	if r.arms[key] == nil {
		r.arms[key] = &arm{
			Arm:      key,
			all:      r.Header.All,
			cells:    map[int]*cell{},
			prices:   r.model(key.Model).Prices,
			counters: newCounters(),
		}
	}
	return r.arms[key]
}

// orderedArms returns the arms in the order that the user gave models and variants.
func (r *Run) orderedArms() []*arm {
	return slices.SortedFunc(maps.Values(r.arms), func(a, b *arm) int {
		return cmp.Or(
			r.modelIndex(a.Model)-r.modelIndex(b.Model),
			cmp.Compare(a.Model, b.Model),
			slices.Index(r.Header.Variants, a.Variant)-slices.Index(r.Header.Variants, b.Variant),
			cmp.Compare(a.Variant, b.Variant),
		)
	})
}

// armsByModel returns each model's arms. The first is what the others are compared with:
// the base, or the first variant of a run that has none.
func (r *Run) armsByModel() [][]*arm {
	var groups [][]*arm
	for _, a := range r.orderedArms() {
		last := len(groups) - 1
		switch {
		case last < 0 || groups[last][0].Model != a.Model:
			groups = append(groups, []*arm{a})
		case a.Variant == runfile.BaseVariant:
			groups[last] = slices.Insert(groups[last], 0, a)
		default:
			groups[last] = append(groups[last], a)
		}
	}
	return groups
}

func (a *arm) cellFor(t *runfile.Trial) *cell {
	level := t.ToolCount
	if t.AllTools {
		level = 0
	}
	if a.cells[level] == nil {
		a.cells[level] = &cell{level: level, strata: map[*runfile.Case]*stratum{}}
	}
	return a.cells[level]
}

func (a *arm) orderedCells() []*cell {
	return slices.SortedFunc(maps.Values(a.cells), func(x, y *cell) int {
		return cmp.Or(x.toolCount-y.toolCount, x.level-y.level)
	})
}

// twinOf returns the cell that one of another arm's is compared with. Each side's "all" is paired, whatever it came to.
func (a *arm) twinOf(other *arm, c *cell) *cell {
	if c.level == other.all && a.cells[a.all] != nil {
		return a.cells[a.all]
	}
	return a.cells[c.level]
}

// passRate is the mean of the pass rates over every case at every count.
func (a *arm) passRate() float64 {
	var rates []float64
	for _, c := range a.cells {
		for _, in := range c.strata {
			if in.scores[passScore].repeats > 0 {
				rates = append(rates, in.scores[passScore].wide().Rate())
			}
		}
	}
	// Summing in one order keeps the last digit the same from run to run.
	slices.Sort(rates)
	return stat.Mean(rates, nil)
}

// judgedStrata counts the cases at each count that have a verdict.
func (a *arm) judgedStrata() int {
	judged := 0
	for _, c := range a.cells {
		for _, in := range c.strata {
			if in.hasVerdict() {
				judged++
			}
		}
	}
	return judged
}

// refused reports whether a count is too large for the server. If even the smallest is, the count is not the cause,
// unless the same model answers once the tools are behind a search.
func (r *Run) refused(a *arm, c *cell) bool {
	if !r.Header.Sweep || c.tooLarge == 0 {
		return false
	}
	answersBehindSearch := func(other *arm) bool {
		return other.Model == a.Model && other.searches && other.fitsAtSmallest()
	}
	return a.fitsAtSmallest() || !a.searches && slices.ContainsFunc(r.orderedArms(), answersBehindSearch)
}

func (a *arm) fitsAtSmallest() bool { return a.orderedCells()[0].tooLarge == 0 }
