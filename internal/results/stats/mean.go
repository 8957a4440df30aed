package stats

import (
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// AboveZero reports whether the 95% t interval of the values' mean lies above zero. One value cannot show that.
func AboveZero(values []float64) bool {
	if len(values) < 2 {
		return false
	}
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean > distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*stat.StdErr(deviation, n)
}
