// Package page writes the HTML report: one offline file that leads from the verdict to the definition to edit.
//
// The overview is written here, as plain HTML whose every figure is a link. The script in web draws what the links
// lead to, from the data that data.go embeds. A link is a set of filters in the address's fragment.
package page

import (
	"html/template"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// Input is a judged run, with the tables and the wording that the page shares with the other formats.
type Input struct {
	Title string
	// Baseline is nil where the run was compared with none.
	Summary, Baseline *summary.Summary
	// Cells holds the tables about each cell. The others are named for their part of the Summary.
	Budgets, Designs, Effects, Cells, Floors []Section

	Rerun func(summary.Row) string
}

// Section is a part of a report in plain text, which each format escapes in its own way.
type Section struct {
	Title string
	Table *display.Table
	Lines []string
	// Code is shown as it is, in a fixed-width font. The page is given none.
	Code string
}

// document is what the template is given.
type document struct {
	Title, Started string
	Models         string
	Answers        []answer
	Status         string
	Reasons, Notes []string
	Tally          []field
	Advice         []string
	Leads          *card
	Chart, Costs   *chart

	Designs, Decisions, Effects, Changes, Scores []card
	Comparisons                                  []comparisonCards
	Arms                                         []armCards

	Data   *data
	Style  template.CSS
	Script template.JS
	Policy string
}

var functions = template.FuncMap{
	"upper":  strings.ToUpper,
	"starts": strings.HasPrefix,
	"lines":  func(text string) []string { return strings.Split(text, "\n") },
}

// Write writes the page.
func Write(w io.Writer, in *Input) error {
	parsed, err := template.New("page").Funcs(functions).ParseFS(web, "web/*.html")
	if err != nil {
		return err
	}
	style, script, err := assets()
	if err != nil {
		return err
	}
	records := in.Summary.Records()
	d := in.overview(records)
	d.Data = in.data(records)
	d.Style = template.CSS(style)
	d.Script = template.JS(script)
	d.Policy = contentPolicy(style, script)
	return parsed.ExecuteTemplate(w, "page.html", d)
}

func (in *Input) overview(records []samples.Record) *document {
	s := in.Summary
	d := &document{
		Title:       in.Title,
		Status:      s.Verdict.Status,
		Reasons:     s.Verdict.Reasons,
		Answers:     in.answers(),
		Models:      in.modelNames(),
		Notes:       s.Notes,
		Tally:       statusCounts(records),
		Advice:      in.advice(),
		Leads:       in.leads(records).leadingPastItsRows(),
		Chart:       in.chart(),
		Costs:       in.costChart(),
		Designs:     in.designCards(),
		Effects:     in.effectCards(),
		Comparisons: in.comparisons(),
		Changes:     in.changeCards(),
		Scores:      in.scoreCards(),
		Decisions:   in.decisionCards(),
		Arms:        in.armCards(),
	}
	// Without a curve or a baseline to draw, the chart of costs has said it all.
	if d.Costs != nil && !in.hasCurve() && in.Baseline == nil && len(d.Costs.Series) == len(s.Cells) {
		d.Chart = nil
	}
	if started := s.Header.Started; !started.IsZero() {
		d.Started = started.Format("2 January 2006, 15:04 MST")
	}
	return d
}

func (in *Input) hasOneArm() bool { return len(in.Summary.Breakdowns) == 1 }

// modelNames names a lone arm in full, as the tables then do not.
func (in *Input) modelNames() string {
	if in.hasOneArm() {
		return in.Summary.Breakdowns[0].Arm.String()
	}
	var names []string
	for _, model := range in.Summary.Header.Models {
		names = append(names, model.Name)
	}
	return phrase.Some(names, 3)
}
