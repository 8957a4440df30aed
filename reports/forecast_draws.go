package reports

import (
	"fmt"
	"io"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// drawsOf sums the cells' estimates by draw. It returns nil where they have none.
func drawsOf(forecasts []runfile.Forecast) *runfile.DrawForecasts {
	var total *runfile.DrawForecasts
	for _, f := range forecasts {
		if f.ByDraw == nil {
			continue
		}
		if total == nil {
			total = &runfile.DrawForecasts{Chosen: f.ByDraw.Chosen}
		}
		total.Own = plusEstimate(total.Own, f.ByDraw.Own)
		total.Shared = plusEstimate(total.Shared, f.ByDraw.Shared)
	}
	return total
}

func plusEstimate(sum, next runfile.Estimate) runfile.Estimate {
	sum.Usage = sum.Usage.Plus(next.Usage)
	switch {
	case sum.Cost == nil:
		sum.Cost = next.Cost
	case next.Cost != nil:
		sum.Cost = new(*sum.Cost + *next.Cost)
	}
	return sum
}

// writeDraws shows what a sweep would cost under each draw, with a prompt cache.
func writeDraws(w io.Writer, draws *runfile.DrawForecasts) error {
	table := newTable(1, "with a prompt cache", "prompt tokens", "cached", "cache-written", "cost")
	add := func(draw string, e runfile.Estimate) {
		name := "--draw " + draw
		if draw == draws.Chosen {
			name += " (this run)"
		}
		table.Add(name, strconv.Itoa(e.Usage.Prompt), strconv.Itoa(e.Usage.Cached),
			positive(float64(e.Usage.CacheWritten), "%.0f"), costCell(e.Cost))
	}
	add("own", draws.Own)
	add(runfile.SharedDraw, draws.Shared)
	if _, err := fmt.Fprintln(w); err != nil {
		return err
	}
	if err := table.WithoutEmptyColumns().Write(w); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, "\nThis is an estimate of what a cache can serve. "+
		"A provider may serve less, and seldom caches under 1,024 tokens.")
	return err
}

func costCell(cost *float64) string {
	if cost == nil {
		return ""
	}
	return fmt.Sprintf("%.4f", *cost)
}
