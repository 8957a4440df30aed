package page

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// heatMapSide is the most rows, and the most columns, in a heat map.
const heatMapSide = 10

// heatMap shows which tool took whose calls, for the tools most often confused.
type heatMap struct {
	Columns []field
	Rows    []heatRow
	More    int
	// HasExtra is set where a row needs explaining.
	HasExtra bool
}

type heatRow struct {
	Want  field
	Cells []heatCell
}

// heatCell has a Level from 0, for none, to 4.
type heatCell struct {
	Count, Level int
	Label, Link  string
}

// heatMapOf is nil without confusions. It relies on the most frequent coming first.
func (in *Input) heatMapOf(b breakdown.Breakdown) *heatMap {
	if len(b.Confusions) == 0 {
		return nil
	}
	type square struct{ want, got string }
	var rows, columns axis
	counts := map[square]int{}
	for _, c := range b.Confusions {
		if rows.admits(c.Want) && columns.admits(c.Got) {
			rows.add(c.Want)
			columns.add(c.Got)
			counts[square{c.Want, c.Got}] = c.Count
		}
	}
	m := &heatMap{More: len(b.Confusions) - len(counts)}
	for _, got := range columns {
		m.Columns = append(m.Columns, toolField(got))
	}
	m.HasExtra = slices.Contains(rows, breakdown.ExtraCall)
	most := b.Confusions[0].Count
	for _, want := range rows {
		row := heatRow{Want: toolField(want)}
		for _, got := range columns {
			count := counts[square{want, got}]
			level := (4*count + most - 1) / most // rounded up, so that any count shows
			row.Cells = append(row.Cells, heatCell{
				Count: count,
				Level: level,
				Label: fmt.Sprintf("wanted %s, got %s: %s", want, got, phrase.Count(count, "time")),
				Link:  in.ofArm(b.Arm).with("want", want).with("got", got).link(),
			})
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// axis is the names along one side of a heat map.
type axis []string

func (a *axis) admits(name string) bool { return len(*a) < heatMapSide || slices.Contains(*a, name) }

func (a *axis) add(name string) {
	if !slices.Contains(*a, name) {
		*a = append(*a, name)
	}
}
