package reports

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageFunctions = template.FuncMap{
	"upper":  strings.ToUpper,
	"starts": strings.HasPrefix,
	"lines":  func(text string) []string { return strings.Split(text, "\n") },
}

type page struct {
	Title, Started   string
	Verdict          Verdict
	Notes            []string
	Chart            *chart
	HeatMaps         []heatMap
	Budgets, Effects []section
	Main, Breakdowns []section
	Grid             grid
	Style            template.CSS
	Script           template.JS
	Policy, Limits   string
}

// html writes one page that needs no other file.
func (r *Report) html(w *bufio.Writer) error {
	const rows = 50
	parsed, err := template.New("page").Funcs(pageFunctions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Title:      r.title(),
		Verdict:    r.Verdict,
		Notes:      r.summary.Notes,
		Chart:      r.chart(),
		HeatMaps:   r.heatMaps(),
		Budgets:    filled(r.budgets()),
		Effects:    filled(r.designs(), r.baselineEffects()),
		Main:       filled(r.overview(), r.floors(), r.comparisons(rows, false)),
		Breakdowns: filled(r.breakdowns(rows, false)),
		Style:      template.CSS(pageStyle),
		Script:     template.JS(pageScript),
		Policy:     contentPolicy(),
	}
	if started := r.summary.Header.Started; !started.IsZero() {
		p.Started = started.Format("2 January 2006, 15:04 MST")
	}
	p.Grid, p.Limits = r.grid()
	return parsed.Execute(w, p)
}

// contentPolicy lets the page load nothing, and run no script but its own.
func contentPolicy() string {
	digest := sha256.Sum256([]byte(pageScript))
	hash := base64.StdEncoding.EncodeToString(digest[:])
	return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + hash + "'"
}
