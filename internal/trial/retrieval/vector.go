package retrieval

import (
	"encoding/binary"
	"math"

	"gonum.org/v1/gonum/floats"
)

// vector is an embedding at unit length, in 16-bit fixed point. That halves a recording, and whole numbers add up
// the same on every processor, so a replay ranks as the run did.
type vector []int16

// newVector returns nil for numbers that have no direction.
func newVector(numbers []float64) vector {
	length := floats.Norm(numbers, 2)
	if length == 0 || math.IsInf(length, 0) || math.IsNaN(length) {
		return nil
	}
	v := make(vector, len(numbers))
	for i, number := range numbers {
		v[i] = int16(math.Round(number / length * math.MaxInt16))
	}
	return v
}

func decodeVector(stored []byte) vector {
	v := make(vector, len(stored)/2)
	for i := range v {
		v[i] = int16(binary.LittleEndian.Uint16(stored[2*i:]))
	}
	return v
}

func (v vector) encode() []byte {
	stored := make([]byte, 0, 2*len(v))
	for _, number := range v {
		stored = binary.LittleEndian.AppendUint16(stored, uint16(number))
	}
	return stored
}

// similarity is the cosine of two vectors of one size, times a constant.
func (v vector) similarity(other vector) float64 {
	var sum int64
	for i, number := range v {
		sum += int64(number) * int64(other[i])
	}
	return float64(sum)
}
