package reports

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

type page struct {
	Title, Started            string
	Verdict                   Verdict
	Notes                     []string
	Chart                     *chart
	HeatMaps                  []heatMap
	Budgets, Main, Breakdowns []section
	Grid                      grid
	Style                     template.CSS
	Script                    template.JS
	Policy, Limits            string
}

func (r *Report) html(w *bufio.Writer) error {
	const rows = 50
	parsed, err := template.New("page").Funcs(template.FuncMap{"upper": strings.ToUpper, "lines": func(text string) []string { return strings.Split(text, "\n") }, "starts": strings.HasPrefix}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(pageScript))
	p := page{Title: r.title(), Verdict: r.Verdict, Notes: r.summary.Notes, Chart: r.chart(), HeatMaps: r.heatMaps(),
		Budgets: filled(r.budgets()), Main: filled(r.overview(), r.floors(), r.comparisons(rows)), Breakdowns: filled(r.breakdowns(rows, false)),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		Policy: "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"}
	if started := r.summary.Header.Started; !started.IsZero() {
		p.Started = started.Format("2 January 2006, 15:04 MST")
	}
	p.Grid, p.Limits = r.grid()
	return parsed.Execute(w, p)
}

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

func (r *Report) grid() (g grid, limits string) {
	g = grid{Columns: []gridColumn{}, Rows: []*gridRow{}, Tools: map[int]string{}}
	for _, c := range r.Cells {
		g.Columns = append(g.Columns, gridColumn{c.Arm.String(), r.countLabel(&c)})
	}
	wanted := r.gridCases(maxGridCells / max(len(r.Cells), 4))
	var current *runfile.Case
	cells, detailed, trials := 0, 0, 0
	for row := range r.summary.Rows() {
		if trials += row.Scores[0].Repeats + row.Errors; !wanted[row.Case] {
			continue
		}
		if row.Case != current {
			current = row.Case
			g.Rows = append(g.Rows, &gridRow{Name: r.summary.Label(current), Tags: current.Tags, Prompt: phrase.Clip(current.Prompt, 200), Cells: make([]*gridCell, len(r.Cells))})
		}
		line, cell := g.Rows[len(g.Rows)-1], &gridCell{Passes: row.Scores[0].Passes, Fails: row.Fails(), Errors: row.Errors}
		if cells++; row.Reason.Kind != "" {
			cell.Reason = row.Reason.Kind + ": " + row.Reason.Message
		}
		if t := row.Sample; t != nil {
			detailed++
			line.Opening, cell.Turns, cell.Faults, cell.Tools, cell.Rerun = opening(current), turnsOf(current, t), t.Faults, t.Tools[:min(len(t.Tools), 256)], r.rerun(row)
			for _, index := range cell.Tools {
				g.Tools[index] = r.summary.ToolName(index)
			}
		}
		line.Cells[row.Column], line.failing = cell, line.failing || row.Status() != runfile.Pass
	}
	slices.SortStableFunc(g.Rows, func(a, b *gridRow) int { return map[bool]int{true: 1}[b.failing] - map[bool]int{true: 1}[a.failing] })
	if len(wanted) < len(r.summary.Cases) {
		limits = fmt.Sprintf("The grid is limited to %d of the %d cases, failing ones first. ", len(wanted), len(r.summary.Cases))
	}
	if detailed < trials {
		limits += fmt.Sprintf("Detail is limited to one conversation for a square, a failing one if there is any: %d of %d squares have one. The run file holds all %d trials.", detailed, cells, trials)
	}
	return g, limits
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

// heatMap shows which tool took whose calls, for the tools most often confused.
type heatMap struct {
	Arm     string
	Columns []string
	Rows    []heatRow
	More    int
}

type heatRow struct {
	Want  string
	Cells []heatCell
}

// heatCell has a Level from 0, for none, to 4.
type heatCell struct{ Count, Level int }

func (r *Report) heatMaps() []heatMap {
	const side = 10
	var maps []heatMap
	for _, b := range r.summary.Breakdowns {
		m := heatMap{Arm: b.Arm.String()}
		var wants []string
		counts := map[[2]string]int{}
		include := func(names *[]string, name string) bool {
			if !slices.Contains(*names, name) && len(*names) < side {
				*names = append(*names, name)
			}
			return slices.Contains(*names, name)
		}
		for _, c := range b.Confusions {
			if (len(m.Columns) < side || slices.Contains(m.Columns, c.Got)) && include(&wants, c.Want) && include(&m.Columns, c.Got) {
				counts[[2]string{c.Want, c.Got}] = c.Count
			} else {
				m.More++
			}
		}
		for _, want := range wants {
			row := heatRow{Want: want}
			for _, got := range m.Columns {
				count, most := counts[[2]string{want, got}], b.Confusions[0].Count
				row.Cells = append(row.Cells, heatCell{count, (4*count + most - 1) / most})
			}
			m.Rows = append(m.Rows, row)
		}
		if len(m.Rows) > 0 {
			maps = append(maps, m)
		}
	}
	return maps
}
