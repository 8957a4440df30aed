package page

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// filter chooses trials. Each item is name=value, with a name from web/filter.js.
type filter []string

func (f filter) with(name, value string) filter {
	if value == "" {
		return f
	}
	// A plus would be escaped again as HTML, which makes the link hard to read in the source.
	escaped := strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	return append(slices.Clip(f), name+"="+escaped)
}

// among chooses cases by their labels.
func (f filter) among(labels []string) filter {
	if len(labels) == 1 {
		return f.with("case", labels[0])
	}
	return f.with("among", strings.Join(labels, "\n"))
}

func (f filter) link() string { return strings.Join(slices.Concat([]string{"#view=trials"}, f), "&") }

// field makes a text lead to the trials.
func (f filter) field(text string) field { return field{Text: text, Link: f.link()} }

// ofArm leaves out what all of the run's trials share.
func (in *Input) ofArm(arm tally.Arm) filter {
	var f filter
	cells := in.Summary.Cells
	if slices.ContainsFunc(cells, func(c rates.Cell) bool { return c.Model != arm.Model }) {
		f = f.with("model", arm.Model)
	}
	if slices.ContainsFunc(cells, func(c rates.Cell) bool { return c.Variant != arm.Variant }) {
		f = f.with("variant", arm.Variant)
	}
	return f
}

func ofBaseline(arm tally.Arm) filter {
	return filter{}.with("run", "baseline").with("model", arm.Model).with("variant", arm.Variant)
}

// columnOf returns the index of an arm's cell at one count, or -1.
func (in *Input) columnOf(arm tally.Arm, toolCount int) int {
	return slices.IndexFunc(in.Summary.Cells, func(c rates.Cell) bool {
		return c.Arm == arm && c.ToolCount == toolCount
	})
}

// ofCount chooses an arm's trials at one count.
func (in *Input) ofCount(arm tally.Arm, toolCount int) filter {
	at := in.columnOf(arm, toolCount)
	if at < 0 || !in.Summary.Header.Sweep {
		return in.ofArm(arm)
	}
	return in.ofArm(arm).with("count", in.Summary.CountName(&in.Summary.Cells[at]))
}

// ofColumn chooses the trials behind a cell's rates.
func (in *Input) ofColumn(c column) filter {
	f := in.ofArm(c.Arm)
	side := in.Summary
	if c.baseline {
		f = ofBaseline(c.Arm)
		side = in.Baseline
	}
	if side.Header.Sweep {
		f = f.with("count", in.Summary.CountName(c.Cell))
	}
	return f.onCurve(side.Header)
}

// onCurve leaves out the cases that ran for a gate alone, and are in no cell's rates.
func (f filter) onCurve(h *runfile.Header) filter {
	if h.OffCurveRuns {
		return f.with("cases", "on-curve")
	}
	return f
}

// toolField leads to a tool's own page, unless the name stands for no tool.
func toolField(name string) field {
	if name == breakdown.NoCall || name == breakdown.ExtraCall {
		return field{Text: name}
	}
	return field{Text: name, Link: "#view=tool&" + strings.Join(filter{}.with("name", name), "")}
}

// column is a cell of the run or of its baseline.
type column struct {
	*rates.Cell
	baseline bool
}

func (c column) armName() string {
	if c.baseline {
		return c.Arm.String() + " (baseline)"
	}
	return c.Arm.String()
}

// columns returns the run's cells, and then the baseline's.
func (in *Input) columns() []column {
	var columns []column
	for i := range in.Summary.Cells {
		columns = append(columns, column{Cell: &in.Summary.Cells[i]})
	}
	if in.Baseline != nil {
		for i := range in.Baseline.Cells {
			columns = append(columns, column{Cell: &in.Baseline.Cells[i], baseline: true})
		}
	}
	return columns
}
