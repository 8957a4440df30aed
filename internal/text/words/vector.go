package words

import (
	"iter"
	"math"
	"strings"
)

// Vector is a text's terms, weighted by their rarity among a set of texts, at unit length.
type Vector []weighted

type weighted struct {
	term   string
	weight float64
}

// Vectors returns the vector of each text.
func Vectors(texts []string) []Vector {
	terms := make([][]string, len(texts))
	index := Index{}
	for i, text := range texts {
		terms[i] = Terms(text)
		for _, term := range terms[i] {
			index.Add(term, i, 1)
		}
	}
	vectors := make([]Vector, len(texts))
	for i := range texts {
		var length float64
		for _, term := range terms[i] {
			weight := index.Rarity(term, len(texts))
			vectors[i] = append(vectors[i], weighted{term, weight})
			length += weight * weight
		}
		for j := range vectors[i] {
			vectors[i][j].weight /= math.Sqrt(length)
		}
	}
	return vectors
}

// Similarity is the cosine of two vectors: 0 for no shared term, 1 for the same terms.
func (v Vector) Similarity(other Vector) float64 {
	var sum float64
	for len(v) > 0 && len(other) > 0 {
		switch strings.Compare(v[0].term, other[0].term) {
		case -1:
			v = v[1:]
		case 1:
			other = other[1:]
		default:
			sum += v[0].weight * other[0].weight
			v = v[1:]
			other = other[1:]
		}
	}
	return sum
}

// ToEarlier yields each vector's index, and its similarity to each one before it. It looks at shared terms alone,
// which is far quicker than taking the pairs one by one.
func ToEarlier(vectors []Vector) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		index := Index{}
		for i, v := range vectors {
			sums := make([]float64, i)
			for _, each := range v {
				index.Score(sums, each.term, each.weight)
				index.Add(each.term, i, each.weight)
			}
			if !yield(i, sums) {
				return
			}
		}
	}
}
