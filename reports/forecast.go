package reports

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// forecastTotal is the sum of a dry run's cells.
type forecastTotal struct {
	Trials   int                    `json:"trials"`
	Requests int                    `json:"requests"`
	Usage    runfile.Usage          `json:"estimated_usage"`
	Cost     *float64               `json:"estimated_cost"`
	ByDraw   *runfile.DrawForecasts `json:"by_draw,omitzero"`
	Cells    []runfile.Forecast     `json:"cells"`
}

// WriteForecast shows what a run would ask and cost, as JSON or, for any other format, as text.
func WriteForecast(w io.Writer, forecasts []runfile.Forecast, format Format) error {
	total := totalOf(forecasts)
	if format == JSON {
		return jsonx.Print(w, total)
	}
	if err := forecastTable(forecasts).Write(w); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nDry run: %s, about %d prompt tokens and %d reply tokens. Nothing was sent.\n"+
		"%s Reasoning, retries and further rounds of a step add to it.\n"+
		"Tokens are counted OpenAI's way: another server may count far more for the same tools.\n",
		phrase.Count(total.Requests, "request"), total.Usage.Prompt, total.Usage.Completion, total.costSentence())
	if err != nil || total.ByDraw == nil {
		return err
	}
	return writeDraws(w, total.ByDraw)
}

func totalOf(forecasts []runfile.Forecast) forecastTotal {
	total := forecastTotal{Cells: forecasts, ByDraw: drawsOf(forecasts)}
	cost := 0.0
	for _, f := range forecasts {
		total.Trials += f.Trials
		total.Requests += f.Requests
		total.Usage = total.Usage.Plus(f.Usage)
		if f.Cost != nil {
			cost += *f.Cost
			total.Cost = &cost
		}
	}
	return total
}

func (t forecastTotal) costSentence() string {
	unpriced := func(f runfile.Forecast) bool { return f.Cost == nil && f.Requests > 0 }
	subject := "The estimated cost"
	if t.ByDraw != nil {
		subject = "With no cache, the estimated cost"
	}
	switch {
	case t.Cost == nil:
		return "Set prices in tooltrial.yaml to see the cost."
	case slices.ContainsFunc(t.Cells, unpriced):
		return fmt.Sprintf("%s is %.4f, for the models that have prices.", subject, *t.Cost)
	}
	return fmt.Sprintf("%s is %.4f.", subject, *t.Cost)
}

func forecastTable(forecasts []runfile.Forecast) *display.Table {
	table := newTable(1, "model", "tools", "trials", "requests", "prompt tokens", "reply tokens", "cost")
	for _, f := range forecasts {
		arm := Arm{Model: f.Model, Variant: f.Variant}
		table.Add(arm.String(), strconv.Itoa(f.ToolCount), strconv.Itoa(f.Trials), strconv.Itoa(f.Requests),
			strconv.Itoa(f.Usage.Prompt), strconv.Itoa(f.Usage.Completion), costCell(f.Cost))
	}
	return table.WithoutEmptyColumns()
}
