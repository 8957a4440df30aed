package tally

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

// Series gathers the trials of one arm.
type Series struct {
	Arm
	Run *Run
	// ByLevel is keyed by tool count, with 0 for each case's own.
	ByLevel map[int]*Cell
	Prices  *runfile.Prices
	Mock    bool
	// Searches is set where the tools are behind a search.
	Searches bool

	// all is the level that was given as "all", or 0.
	all int
	// offered says, by a definition's index, whether any trial had it.
	offered []bool
}

func (r *Run) seriesFor(arm Arm) *Series {
	if r.ByArm[arm] == nil {
		prices := r.model(arm.Model).Prices
		r.ByArm[arm] = &Series{Arm: arm, Run: r, ByLevel: map[int]*Cell{}, Prices: prices, all: r.Header.All}
	}
	return r.ByArm[arm]
}

// Arms returns the arms in the order that the user gave models and variants.
func (r *Run) Arms() []*Series {
	return slices.SortedFunc(maps.Values(r.ByArm), func(a, b *Series) int {
		return cmp.Or(
			r.modelIndex(a.Model)-r.modelIndex(b.Model),
			cmp.Compare(a.Model, b.Model),
			slices.Index(r.Header.Variants, a.Variant)-slices.Index(r.Header.Variants, b.Variant),
			cmp.Compare(a.Variant, b.Variant),
		)
	})
}

// ArmsByModel returns each model's arms. The first is what the others are compared with:
// the base, or the first variant of a run that has none.
func (r *Run) ArmsByModel() [][]*Series {
	var groups [][]*Series
	for _, a := range r.Arms() {
		last := len(groups) - 1
		switch {
		case last < 0 || groups[last][0].Model != a.Model:
			groups = append(groups, []*Series{a})
		case a.Variant == runfile.BaseVariant:
			groups[last] = slices.Insert(groups[last], 0, a)
		default:
			groups[last] = append(groups[last], a)
		}
	}
	return groups
}

// Cells returns the cells of all arms, in order.
func (r *Run) Cells() []*Cell {
	var cells []*Cell
	for _, a := range r.Arms() {
		cells = append(cells, a.Cells()...)
	}
	return cells
}

func (a *Series) cellFor(t *runfile.Trial) *Cell {
	level := t.ToolCount
	if t.AllTools {
		level = 0
	}
	if a.ByLevel[level] == nil {
		a.ByLevel[level] = &Cell{Series: a, Level: level, Strata: map[*runfile.Case]*Stratum{}}
	}
	return a.ByLevel[level]
}

// Cells returns the arm's cells, the smallest count first.
func (a *Series) Cells() []*Cell {
	return slices.SortedFunc(maps.Values(a.ByLevel), func(x, y *Cell) int {
		return cmp.Or(x.ToolCount-y.ToolCount, x.Level-y.Level)
	})
}

// TwinOf returns the cell that another arm's is compared with. Each side's "all" is paired, whatever it came to.
func (a *Series) TwinOf(c *Cell) *Cell {
	if c.Level == c.Series.all && a.ByLevel[a.all] != nil {
		return a.ByLevel[a.all]
	}
	return a.ByLevel[c.Level]
}

// PassRate is the mean of the pass rates over every case at every count.
func (a *Series) PassRate() float64 {
	var rates []float64
	for _, c := range a.ByLevel {
		for _, in := range c.Strata {
			if in.HasVerdict() {
				rates = append(rates, in.Verdicts().Rate())
			}
		}
	}
	// Summing in one order keeps the last digit the same from run to run.
	slices.Sort(rates)
	return stat.Mean(rates, nil)
}

// JudgedStrata counts the cases at each count that have a verdict.
func (a *Series) JudgedStrata() int {
	judged := 0
	for _, c := range a.ByLevel {
		for _, in := range c.Strata {
			if in.HasVerdict() {
				judged++
			}
		}
	}
	return judged
}
