package reports

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// grid is the case-by-count table, which the page's script draws.
type grid struct {
	Columns []gridColumn `json:"columns"`
	Rows    []*gridRow   `json:"rows"`
	// Tools holds the names that details refer to by index.
	Tools map[int]string `json:"tools"`
}

type gridColumn struct {
	Arm   string `json:"arm"`
	Count string `json:"count"`
}

type gridRow struct {
	Name    string      `json:"name"`
	Tags    []string    `json:"tags,omitempty"`
	Prompt  string      `json:"prompt"`
	Opening []turn      `json:"opening,omitempty"`
	Cells   []*gridCell `json:"cells"`
	failing bool
}

type gridCell struct {
	Passes int             `json:"passes"`
	Fails  int             `json:"fails"`
	Errors int             `json:"errors,omitempty"`
	Reason string          `json:"reason,omitempty"`
	Turns  []turn          `json:"turns,omitempty"`
	Faults []runfile.Fault `json:"faults,omitempty"`
	Tools  []int           `json:"tools,omitempty"`
	Rerun  string          `json:"rerun,omitempty"`
}

// maxGridCells keeps the page quick, however large the run.
const maxGridCells = 20_000

// maxGridTools is how many of the offered tools a square lists.
const maxGridTools = 256

// gridCoverage counts what the grid shows, and what the run holds.
type gridCoverage struct{ shownCases, cases, squares, detailed, trials int }

// grid also words what it leaves out.
func (r *Report) grid() (g grid, limits string) {
	s := r.summary
	g = grid{Columns: []gridColumn{}, Rows: []*gridRow{}, Tools: map[int]string{}}
	for _, c := range s.Cells {
		g.Columns = append(g.Columns, gridColumn{c.Arm.String(), r.countLabel(&c)})
	}
	wanted := r.gridCases(maxGridCells / max(len(s.Cells), 4))
	coverage := gridCoverage{shownCases: len(wanted), cases: len(s.Cases)}
	lines := map[*runfile.Case]*gridRow{}
	for row := range s.Rows() {
		coverage.trials += row.Trials()
		if !wanted[row.Case] {
			continue
		}
		if lines[row.Case] == nil {
			lines[row.Case] = r.gridRow(row.Case)
			g.Rows = append(g.Rows, lines[row.Case])
		}
		line := lines[row.Case]
		square := r.gridCell(row)
		line.Cells[row.Column] = square
		line.failing = line.failing || row.Status() != runfile.Pass
		coverage.squares++
		if row.Sample != nil {
			coverage.detailed++
			line.Opening = opening(row.Case)
		}
		for _, index := range square.Tools {
			g.Tools[index] = s.ToolName(index)
		}
	}
	slices.SortStableFunc(g.Rows, failingFirst)
	return g, coverage.limits()
}

func (r *Report) gridRow(c *runfile.Case) *gridRow {
	return &gridRow{
		Name:   r.summary.Label(c),
		Tags:   c.Tags,
		Prompt: phrase.Clip(c.Prompt, 200),
		Cells:  make([]*gridCell, len(r.summary.Cells)),
	}
}

func (r *Report) gridCell(row analysis.Row) *gridCell {
	square := &gridCell{Passes: row.Passes(), Fails: row.Fails(), Errors: row.Errors}
	if row.Reason.Kind != "" {
		square.Reason = row.Reason.Kind + ": " + row.Reason.Message
	}
	if t := row.Sample; t != nil {
		square.Turns = turnsOf(row.Case, t)
		square.Faults = t.Faults
		square.Tools = firstOf(t.Tools, maxGridTools)
		square.Rerun = r.rerun(row)
	}
	return square
}

func failingFirst(a, b *gridRow) int {
	switch {
	case a.failing == b.failing:
		return 0
	case a.failing:
		return -1
	}
	return 1
}

func (c gridCoverage) limits() string {
	text := ""
	if c.shownCases < c.cases {
		text = fmt.Sprintf("The grid is limited to %d of the %d cases, failing ones first. ", c.shownCases, c.cases)
	}
	if c.detailed < c.trials {
		text += fmt.Sprintf("Detail is limited to one conversation for a square, a failing one if there is any: "+
			"%d of %d squares have one. The run file holds all %d trials.", c.detailed, c.squares, c.trials)
	}
	return text
}

// gridCases chooses the cases to show, those that did not always pass first.
func (r *Report) gridCases(limit int) map[*runfile.Case]bool {
	wanted := map[*runfile.Case]bool{}
	for row := range r.summary.Rows() {
		if row.Status() != runfile.Pass && len(wanted) < limit {
			wanted[row.Case] = true
		}
	}
	for _, c := range r.summary.Cases {
		if len(wanted) < limit {
			wanted[c] = true
		}
	}
	return wanted
}

// opening returns the turns that the case itself gives, before the model answers.
func opening(c *runfile.Case) []turn {
	var turns []turn
	add := func(role, text string) {
		if text != "" {
			turns = append(turns, turn{Role: role, Text: phrase.Clip(text, 2000)})
		}
	}
	add("system", c.System)
	if len(c.History) == 0 {
		add("user", c.Prompt)
	}
	for _, raw := range c.History[max(0, len(c.History)-20):] {
		message := gjson.ParseBytes(raw)
		add(message.Get("role").Str, message.Get("content").String())
		for _, call := range message.Get("tool_calls.#.function").Array() {
			add("assistant", call.Get("name").Str+"("+call.Get("arguments").String()+")")
		}
	}
	return turns
}
