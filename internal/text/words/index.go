package words

import "math"

// Index holds, for each term, the texts that have it. A text is known by its place.
type Index map[string][]holder

type holder struct {
	place  int
	weight float64
}

// Add notes that a text has a term, and how much that says about it.
func (x Index) Add(term string, place int, weight float64) {
	x[term] = append(x[term], holder{place, weight})
}

// Rarity is higher the fewer of so many texts have a term.
func (x Index) Rarity(term string, texts int) float64 {
	return math.Log(1 + float64(texts)/float64(max(1, len(x[term]))))
}

// Score adds to the score of each text that has a term: its weight there, times a factor.
func (x Index) Score(scores []float64, term string, factor float64) {
	for _, h := range x[term] {
		// The conversion rounds the product, so that every processor ranks alike.
		scores[h.place] += float64(factor * h.weight)
	}
}
