package reports

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

// differences sets the arms' differences from a log side by side, so that the old model's own can be told apart.
func (r *Report) differences() page.Section {
	table := newTable(1, "turns with")
	kinds := map[string]int{}
	asked := []string{"(all turns asked)"}
	for _, b := range r.summary.Breakdowns {
		name := r.armName(b.Arm)
		if document.MadeTheLog(r.summary, b.Arm) {
			name += " (made the log)"
		}
		table.Head = append(table.Head, name)
		asked = append(asked, strconv.Itoa(b.Steps.Logged))
		maps.Copy(kinds, b.Steps.Differences)
	}
	if len(kinds) == 0 || len(r.summary.Breakdowns) < 2 {
		return page.Section{}
	}
	byHarm := func(a, b string) int {
		return cmp.Or(tally.Reason{Kind: a}.Harm()-tally.Reason{Kind: b}.Harm(), cmp.Compare(a, b))
	}
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), byHarm) {
		row := []string{kind}
		for _, b := range r.summary.Breakdowns {
			row = append(row, strconv.Itoa(b.Steps.Differences[kind]))
		}
		table.Add(row...)
	}
	table.Add(asked...)
	return page.Section{Title: "Differences from the log", Table: table}
}
