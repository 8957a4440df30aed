package reports

import (
	"fmt"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// breakdowns cuts each arm several ways. brief keeps to what says where the failures are.
func (r *Report) breakdowns(rows int, brief bool) []page.Section {
	var sections []page.Section
	for _, b := range r.summary.Breakdowns {
		if brief && len(b.Faults) == 0 {
			continue
		}
		add := func(title string, table *display.Table) {
			if len(r.summary.Breakdowns) > 1 {
				title += ": " + b.Arm.String()
			}
			sections = append(sections, page.Section{Title: title, Table: table.WithoutEmptyColumns().Limit(rows)})
		}
		add("Tools that the search missed", missedTable(b.Missed))
		if brief && r.isDesign(b.Arm) {
			add("Which tool took whose calls", confusionTable(b.Confusions))
			add("By fault", faultTable(b.Faults))
			continue
		}
		add("By server", serverTable(b.Servers))
		add("Which server took whose calls", confusionTable(b.Stolen))
		add("By tool", toolTable(b.Tools, brief))
		add("Which tool took whose calls", confusionTable(b.Confusions))
		add("By fault", faultTable(b.Faults))
		add("By tag", groupTable("tag", b.Tags))
		if !brief || r.summary.Header.Sweep {
			add("By the needed tool's position", groupTable("position", b.Positions))
		}
		add("Flaky cases", flakyTable(b.Flaky))
	}
	return sections
}

func missedTable(tools []breakdown.MissedTool) *display.Table {
	table := newTable(1, "tool", "trials", "best rank", "worst rank", "unranked")
	for _, t := range tools {
		table.Add(t.Tool, strconv.Itoa(t.Trials), positive(float64(t.BestRank), "%.0f"),
			positive(float64(t.WorstRank), "%.0f"), positive(float64(t.Unranked), "%.0f"))
	}
	return table
}

func serverTable(servers []breakdown.ServerScore) *display.Table {
	table := newTable(1, "server", "tools", "pass", "selection", "took from others", "lost to others", "unwanted")
	for _, s := range servers {
		table.Add(s.Server, strconv.Itoa(s.Tools), wording.Rate(s.Pass), wording.Rate(s.Selection),
			strconv.Itoa(s.Took), strconv.Itoa(s.Lost), strconv.Itoa(s.Unwanted))
	}
	return table
}

func toolTable(tools []breakdown.ToolScore, onlyMistaken bool) *display.Table {
	table := newTable(2, "tool", "arguments most often wrong", "wanted", "called", "precision", "recall")
	for _, t := range tools {
		if onlyMistaken && t.Mistakes() == 0 {
			continue
		}
		wrong := wording.Counts(t.WrongArguments, 3)
		table.Add(t.Tool, wrong, strconv.Itoa(t.Expected), strconv.Itoa(t.Called),
			wording.Share(t.Precision), wording.Share(t.Recall))
	}
	return table
}

func confusionTable(confusions []breakdown.Confusion) *display.Table {
	table := newTable(2, "wanted", "got", "times")
	for _, c := range confusions {
		table.Add(c.Want, c.Got, strconv.Itoa(c.Count))
	}
	return table
}

func faultTable(faults []breakdown.Count) *display.Table {
	table := newTable(1, "fault", "trials")
	for _, fault := range faults {
		table.Add(fault.Name, strconv.Itoa(fault.Count))
	}
	return table
}

func groupTable(name string, groups []breakdown.Group) *display.Table {
	table := newTable(1, name, "trials", "pass")
	for _, group := range groups {
		table.Add(group.Name, strconv.Itoa(group.Pass.N), wording.Rate(group.Pass))
	}
	return table
}

func flakyTable(cases []breakdown.Flaky) *display.Table {
	table := newTable(1, "case", "tools", "passed")
	for _, f := range cases {
		table.Add(f.Case, strconv.Itoa(f.ToolCount), fmt.Sprintf("%d/%d", f.Passes, f.Repeats))
	}
	return table
}
