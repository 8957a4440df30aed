package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// section is a part of a report in plain text, which each format escapes in its own way.
type section struct {
	Title string
	Table *display.Table
	Lines []string
	// Code is shown as it is, in a fixed-width font.
	Code string
}

func (r *Report) title() string {
	h := r.summary.Header
	var suites []string
	for _, suite := range h.Suites {
		suites = append(suites, suite.Name)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s: %s × %s", phrase.Some(suites, 4), phrase.Count(len(r.summary.Cases), "case"), phrase.Count(max(h.Repeat, 1), "repeat")), ": ")
}

func withInterval(rate *Rate) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprintf("%s [%.0f, %.0f]", analysis.Percent(rate.Rate), 100*rate.Low, 100*rate.High)
}

func share(rate *float64) string {
	if rate == nil {
		return ""
	}
	return analysis.Percent(*rate)
}

func positive(n float64, format string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

func duration(ms float64) string {
	switch {
	case ms >= 1000:
		return positive(ms/1000, "%.1f s")
	case ms >= 10:
		return positive(ms, "%.0f ms")
	}
	return positive(ms, "%.1f ms")
}

func (r *Report) countLabel(c *Cell) string {
	label := strconv.Itoa(c.ToolCount)
	if c.AllTools && r.summary.Header.Sweep {
		label = "all"
	}
	if c.Distractors {
		label += "*"
	}
	return label
}

// overview is the rates and the costs of each cell.
func (r *Report) overview() []section {
	s := r.summary
	scores := &display.Table{Head: []string{"model", "tools", "trials", "errors", "pass", "selection", "valid", "arguments", "parallel"}, Labels: 1}
	more := &display.Table{Head: []string{"model", "tools", "with calls", "no-call", "pass^" + strconv.Itoa(s.Header.Repeat), "calls made", "prompt tokens", "latency", "p95", "first call", "cost/1k"}, Labels: 1}
	lines := []string{"Rates are means over cases, with 95% intervals for prompts like these."}
	for i, c := range s.Cells {
		pass, cost, timing := withInterval(c.Pass), "", s.Timings[i]
		if c.Refused {
			pass = strings.TrimSpace("refused " + pass)
		}
		if c.Cost != nil {
			cost = fmt.Sprintf("%.4g", 1000**c.Cost)
		}
		calls := ""
		if c.NoCall != nil {
			calls = withInterval(c.WithCalls)
		}
		scores.Add(c.Arm.String(), r.countLabel(&c), strconv.Itoa(c.Trials), positive(float64(c.Errors), "%.0f"), pass,
			withInterval(c.Selection), withInterval(c.Valid), withInterval(c.Arguments), withInterval(c.Parallel))
		more.Add(c.Arm.String(), r.countLabel(&c), calls, withInterval(c.NoCall), withInterval(c.PassK), share(c.CallsMade),
			positive(c.PromptTokens, "%.0f"), duration(timing.Median), duration(timing.P95), duration(timing.FirstCall), cost)
	}
	if slices.ContainsFunc(s.Cells, func(c Cell) bool { return c.Distractors }) {
		lines[0] += " * marks counts filled with distractors."
	}
	return []section{{Title: "Scores", Table: scores.WithoutEmptyColumns(), Lines: lines}, {Title: "Kinds of case, tokens and time", Table: more.WithoutEmptyColumns()}}
}

func (r *Report) budgets() []section {
	var lines []string
	for _, b := range r.summary.Budgets {
		lines = append(lines, fmt.Sprintf("%s %s (margin %.3g points, %s).", b.Arm, b.Sentence, 100*b.Margin, phrase.Count(b.Cases, "case")),
			fmt.Sprintf("Each doubling of the tools changes its pass rate by %s points.", b.PerDoubling))
		if i := slices.IndexFunc(b.Counts, func(c analysis.CountChange) bool { return c.Outcome == analysis.Undecided }); i >= 0 && b.Counts[i].SupportedMargin >= b.Margin {
			lines[len(lines)-1] += fmt.Sprintf(" At %d tools the data rules out a loss above %.1f points.", b.Counts[i].ToolCount, 100*b.Counts[i].SupportedMargin)
		}
	}
	return []section{{Title: "Tool budget", Lines: lines}}
}

func (r *Report) floors() []section {
	table := &display.Table{Head: []string{"model", "floor on", "tools", "floor", "reached", "result"}, Labels: 2}
	for _, f := range r.summary.Floors {
		table.Add(f.Arm.String(), f.Scope(), strconv.Itoa(f.ToolCount), analysis.Percent(f.Floor), share(f.Rate), map[bool]string{true: "holds", false: "FAILS"}[f.Held])
	}
	return []section{{Title: "Floors", Table: table}}
}

func comparison(title string, c analysis.Comparison, rows int) []section {
	scores := &display.Table{Head: []string{"score", "before", "after", "change, points"}, Labels: 1}
	if c.Unpaired > 0 {
		scores.Head[3] = "change over the pairs, points"
	}
	for _, score := range c.Scores {
		scores.Add(score.Score, analysis.Percent(score.Base), analysis.Percent(score.New), score.Difference.String())
	}
	changed := func(what string, changes []analysis.CaseChange) section {
		table := &display.Table{Head: []string{"case", "fault", "tools", "before", "after", "beyond doubt"}, Labels: 2}
		for _, change := range changes {
			table.Add(change.Case, phrase.Clip(change.Reason, 70), strconv.Itoa(change.ToolCount), change.Before, change.After, map[bool]string{true: "yes"}[change.Certain])
		}
		return section{Title: "Cases that " + what, Table: table.WithoutEmptyColumns().Limit(rows)}
	}
	return []section{{Title: title, Table: scores, Lines: []string{capital(c.Sentence)}}, changed("broke", c.Broke), changed("healed", c.Healed)}
}

func capital(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

func (r *Report) comparisons(rows int) []section {
	var sections []section
	for _, c := range r.summary.Comparisons {
		sections = append(sections, comparison(fmt.Sprintf("%s against %s", c.New, c.Base), c, rows)...)
	}
	b := r.summary.Baseline
	if b == nil {
		return sections
	}
	for _, c := range b.Comparisons {
		title := c.New.String() + " against the baseline"
		if c.Base != c.New {
			title += "'s " + c.Base.String()
		}
		sections = append(sections, comparison(title, c, rows)...)
	}
	outside := section{Title: "Cases that differ from the baseline's"}
	list := func(label string, cases []string) {
		if len(cases) > 0 {
			outside.Lines = append(outside.Lines, label+": "+phrase.Some(cases, rows))
		}
	}
	list("Added", b.Added)
	list("Edited", b.Edited)
	list("Renamed", b.Renamed)
	list("Only in the baseline", b.Removed)
	sections = append(sections, outside)
	for _, change := range b.Changes[:min(len(b.Changes), rows)] {
		s := section{Title: capital(change.What), Code: phrase.Clip(change.Diff, 4000), Lines: []string{"No case that got worse needs or called it."}}
		if len(change.Cases) > 0 {
			s.Lines[0] = "Its cases that got worse: " + phrase.Some(change.Cases, rows)
		} else if change.Tool == "" {
			s.Lines = nil
		}
		sections = append(sections, s)
	}
	if len(b.Changes) > rows {
		sections = append(sections, section{Title: "Further changes", Lines: []string{fmt.Sprintf("%d more are in the JSON report.", len(b.Changes)-rows)}})
	}
	return sections
}

func groups(name string, list []analysis.Group) *display.Table {
	table := &display.Table{Head: []string{name, "trials", "pass"}, Labels: 1}
	for _, group := range list {
		table.Add(group.Name, strconv.Itoa(group.Pass.N), withInterval(group.Pass))
	}
	return table
}

// breakdowns cuts each arm several ways. brief keeps to what says where the failures are.
func (r *Report) breakdowns(rows int, brief bool) []section {
	var sections []section
	for _, b := range r.summary.Breakdowns {
		if brief && len(b.Faults) == 0 {
			continue
		}
		add := func(title string, table *display.Table) {
			if len(r.summary.Breakdowns) > 1 {
				title += ": " + b.Arm.String()
			}
			sections = append(sections, section{Title: title, Table: table.WithoutEmptyColumns().Limit(rows)})
		}
		faults := &display.Table{Head: []string{"fault", "trials"}, Labels: 1}
		for _, c := range b.Faults {
			faults.Add(c.Name, strconv.Itoa(c.Count))
		}
		tools := &display.Table{Head: []string{"tool", "arguments most often wrong", "wanted", "called", "precision", "recall"}, Labels: 2}
		for _, t := range b.Tools {
			if !brief || t.Mistakes() > 0 {
				tools.Add(t.Tool, analysis.ListCounts(t.WrongArguments, 3), strconv.Itoa(t.Expected), strconv.Itoa(t.Called), share(t.Precision), share(t.Recall))
			}
		}
		confusions := &display.Table{Head: []string{"wanted", "got", "times"}, Labels: 2}
		for _, c := range b.Confusions {
			confusions.Add(c.Want, c.Got, strconv.Itoa(c.Count))
		}
		flaky := &display.Table{Head: []string{"case", "tools", "passed"}, Labels: 1}
		for _, f := range b.Flaky {
			flaky.Add(f.Case, strconv.Itoa(f.ToolCount), fmt.Sprintf("%d/%d", f.Passes, f.Repeats))
		}
		add("By tool", tools)
		add("Which tool took whose calls", confusions)
		add("By fault", faults)
		add("By tag", groups("tag", b.Tags))
		if !brief || r.summary.Header.Sweep {
			add("By the needed tool's position", groups("position", b.Positions))
		}
		add("Flaky cases", flaky)
	}
	return sections
}

// filled drops the sections that have nothing to say.
func filled(groups ...[]section) []section {
	sections := slices.Concat(groups...)
	for i, s := range sections {
		if s.Table != nil && len(s.Table.Rows) == 0 {
			sections[i].Table = nil
		}
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.Table == nil && len(s.Lines) == 0 && s.Code == "" })
}
