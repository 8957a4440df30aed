package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// signFlipGrid is the number of steps into which a change of 1 is cut. Most repeats divide it.
	signFlipGrid = 60
	// mostFlips is how many changed cases are summed exactly. The sum of more is as good as normal.
	mostFlips = 200
)

// SignFlip is the one-sided p of a loss, or else a gain, if each case's change could as well have gone the other way.
// Cases are its units, so no number of repeats lets a few of them decide. With one repeat it is McNemar's test.
func SignFlip(changes []float64, gain bool) float64 {
	var sizes []int
	against := 0
	for _, change := range changes {
		size := int(math.Round(math.Abs(change) * signFlipGrid))
		if size == 0 {
			continue
		}
		sizes = append(sizes, size)
		if change > 0 != gain {
			against += size
		}
	}
	if len(sizes) > mostFlips {
		return normalSignFlip(sizes, against)
	}
	// chances[k] is that of the changes which go against the direction adding up to k.
	chances := make([]float64, against+1)
	chances[0] = 1
	for _, size := range sizes {
		for k := against; k >= 0; k-- {
			chances[k] /= 2
			if k >= size {
				chances[k] += chances[k-size] / 2
			}
		}
	}
	return distribution{chances: chances}.atMost(against)
}

func normalSignFlip(sizes []int, against int) float64 {
	var sum, squares float64
	for _, size := range sizes {
		sum += float64(size)
		squares += float64(size * size)
	}
	halfStep := squares / sum / 2
	return distuv.Normal{Mu: sum / 2, Sigma: math.Sqrt(squares) / 2}.CDF(float64(against) + halfStep)
}
