package analysis

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Timing is how long the trials of the cell at the same index took, in milliseconds.
type Timing struct {
	Arm
	ToolCount int     `json:"tool_count"`
	Median    float64 `json:"latency_p50_ms"`
	P95       float64 `json:"latency_p95_ms"`
	FirstCall float64 `json:"first_call_p50_ms,omitzero"`
}

func timingOf(a Arm, c *cell) Timing {
	return Timing{
		Arm:       a,
		ToolCount: c.toolCount,
		Median:    quantile(c.latencies, 0.5),
		P95:       quantile(c.latencies, 0.95),
		FirstCall: quantile(c.firstCalls, 0.5),
	}
}

func quantile(times []float32, p float64) float64 {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	sorted := make([]float64, len(times))
	for i, ms := range times {
		// Whole microseconds hide the stray digits of a widened float32.
		sorted[i] = float64(int64(ms*1000+0.5)) / 1000
	}
	return stat.Quantile(p, stat.Empirical, sorted, nil)
}
