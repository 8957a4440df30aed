package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxCandidates bounds the recorded requests that one gap is compared with.
const maxCandidates = 24

// Gap says how a question that the recording lacks differs from the nearest one that it holds.
func (f *File) Gap(q *Question) string {
	f.mutex.RLock()
	candidates := slices.Clone(f.byCase[q.Case])
	f.mutex.RUnlock()
	if len(candidates) == 0 && q.Case == "" {
		return "the recording holds no request that came through the proxy"
	}
	if len(candidates) == 0 {
		return "the recording holds nothing for this case"
	}
	slices.SortStableFunc(candidates, func(a, b *entry) int { return distance(a, q) - distance(b, q) })
	switch first := candidates[0]; {
	case first.model != q.Model:
		return fmt.Sprintf("it was recorded with the model %s, not %s", first.model, q.Model)
	case first.draw != q.Draw && q.Draw >= FirstFreshDraw:
		return "this trial or its variation was not recorded"
	case first.draw != q.Draw:
		return fmt.Sprintf("repeat %d was not recorded", q.Draw+1)
	}
	nearest := f.fewestDifferences(candidates[:min(len(candidates), maxCandidates)], q)
	if len(nearest) == 0 {
		return "the request differs from the recorded one"
	}
	return strings.ReplaceAll(phrase.Some(nearest, 3), ", the ", "; the ")
}

// distance ranks recorded requests: by model, then by draw, then by how near their length is.
func distance(e *entry, q *Question) int {
	d := max(e.outline-len(q.Outline), len(q.Outline)-e.outline)
	if e.model != q.Model {
		d += 1 << 40
	}
	if e.draw != q.Draw {
		d += 1 << 30
	}
	return d
}

func (f *File) fewestDifferences(candidates []*entry, q *Question) []string {
	var nearest []string
	for _, e := range candidates {
		if e.model != q.Model || e.draw != q.Draw {
			continue
		}
		x, err := f.whole(e)
		if err != nil {
			continue
		}
		if found := f.differences(x, q); nearest == nil || len(found) < len(nearest) {
			nearest = found
		}
	}
	return nearest
}
