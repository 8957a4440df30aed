package reports

import (
	"fmt"
	"io"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// WriteForecast shows what a run would ask and cost, as JSON or, for any other format, as text.
func WriteForecast(w io.Writer, forecasts []runfile.Forecast, format Format) error {
	var total runfile.Forecast
	table := &display.Table{Head: []string{"model", "tools", "trials", "requests", "prompt tokens", "reply tokens", "cost"}, Labels: 1}
	unpriced := false
	for _, f := range forecasts {
		cost := ""
		if total.Add(f.Requests, f.Usage, nil); f.Cost != nil {
			if cost = fmt.Sprintf("%.4f", *f.Cost); total.Cost == nil {
				total.Cost = new(0.0)
			}
			*total.Cost += *f.Cost
		}
		total.Trials, unpriced = total.Trials+f.Trials, unpriced || f.Cost == nil && f.Requests > 0
		table.Add(analysis.Arm{Model: f.Model, Variant: f.Variant}.String(), strconv.Itoa(f.ToolCount), strconv.Itoa(f.Trials), strconv.Itoa(f.Requests),
			strconv.Itoa(f.Usage.Prompt), strconv.Itoa(f.Usage.Completion), cost)
	}
	if format == JSON {
		return jsonx.Print(w, struct {
			Trials   int                `json:"trials"`
			Requests int                `json:"requests"`
			Usage    runfile.Usage      `json:"estimated_usage"`
			Cost     *float64           `json:"estimated_cost"`
			Cells    []runfile.Forecast `json:"cells"`
		}{total.Trials, total.Requests, total.Usage, total.Cost, forecasts})
	}
	if err := table.WithoutEmptyColumns().Write(w); err != nil {
		return err
	}
	cost := "Set prices in tooltrial.yaml to see the cost."
	if total.Cost != nil {
		cost = fmt.Sprintf("The estimated cost is %.4f%s.", *total.Cost, map[bool]string{true: ", for the models that have prices"}[unpriced])
	}
	_, err := fmt.Fprintf(w, "\nDry run: %s, about %d prompt tokens and %d reply tokens. Nothing was sent.\n%s Reasoning, retries and further rounds of a step add to it.\n",
		phrase.Count(total.Requests, "request"), total.Usage.Prompt, total.Usage.Completion, cost)
	return err
}
