package retrieval

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// The textbook's constants: how soon a repeated word stops counting, and how much a long text is marked down.
const (
	saturation   = 1.5
	lengthWeight = 0.75
)

// bm25 has one index of every definition that it has seen, and takes its statistics from each search's catalog alone.
// Search libraries tie the statistics to the index, which a sweep would have to build anew for each trial.
type bm25 struct {
	analyzer words.Analyzer

	mutex sync.Mutex
	// numbers gives each definition its number, by which lengths and postings know it.
	numbers  map[*tool.Definition]int32
	lengths  []int32
	postings map[string][]posting
	// last serves again while the catalog stays the same.
	last *view
}

// posting says how often a definition holds a term.
type posting struct{ number, count int32 }

// view is the index as one catalog sees it.
type view struct {
	catalog []*tool.Definition
	// places holds each definition's place in the catalog, from 1, by its number. It is 0 for one that is not there.
	places        []int32
	lengths       []int32
	averageLength float64
}

func newBM25() *bm25 {
	return &bm25{numbers: map[*tool.Definition]int32{}, postings: map[string][]posting{}, last: &view{}}
}

func (b *bm25) Rank(_ context.Context, query string, catalog []*tool.Definition, _ int) ([]*tool.Definition, error) {
	v, lists := b.lookUp(b.analyzer.Keywords(query), catalog)
	scores := make([]float64, len(catalog))
	for _, list := range lists {
		v.addTerm(scores, list)
	}
	return bestFirst(catalog, positive(scores)), nil
}

// lookUp returns a catalog's view and the postings of each keyword. Both may be read without the lock, as the index
// is only appended to.
func (b *bm25) lookUp(query []words.Keyword, catalog []*tool.Definition) (*view, [][]posting) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !slices.Equal(b.last.catalog, catalog) {
		b.last = b.viewOf(catalog)
	}
	lists := make([][]posting, len(query))
	for i, keyword := range query {
		lists[i] = b.postings[keyword.Term]
	}
	return b.last, lists
}

func (b *bm25) viewOf(catalog []*tool.Definition) *view {
	numbers := make([]int32, len(catalog))
	for i, d := range catalog {
		numbers[i] = b.index(d)
	}
	v := &view{catalog: slices.Clone(catalog), places: make([]int32, len(b.lengths)), lengths: b.lengths}
	total := 0
	for i, number := range numbers {
		v.places[number] = int32(i + 1)
		total += int(b.lengths[number])
	}
	v.averageLength = float64(total) / float64(len(catalog))
	return v
}

// index returns a definition's number, and reads the definition if it is new.
func (b *bm25) index(d *tool.Definition) int32 {
	if number, known := b.numbers[d]; known {
		return number
	}
	number := int32(len(b.lengths))
	keywords := b.analyzer.Keywords(Text(d))
	counts := make(map[string]int32, len(keywords))
	for _, keyword := range keywords {
		counts[keyword.Term]++
	}
	for term, count := range counts {
		b.postings[term] = append(b.postings[term], posting{number, count})
	}
	b.numbers[d] = number
	b.lengths = append(b.lengths, int32(len(keywords)))
	return number
}

func (v *view) holds(p posting) bool { return int(p.number) < len(v.places) && v.places[p.number] > 0 }

// addTerm adds one term's share to the scores. Its rarity is Lucene's, which is never negative.
func (v *view) addTerm(scores []float64, list []posting) {
	var holders float64
	for _, p := range list {
		if v.holds(p) {
			holders++
		}
	}
	rarity := math.Log(1 + (float64(len(scores))-holders+0.5)/(holders+0.5))
	for _, p := range list {
		if v.holds(p) {
			count := float64(p.count)
			length := 1 - lengthWeight + lengthWeight*float64(v.lengths[p.number])/v.averageLength
			scores[v.places[p.number]-1] += rarity * count / (count + saturation*length)
		}
	}
}
