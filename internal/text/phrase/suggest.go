package phrase

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest in spelling to name and its edit distance, ignoring letter case.
func Nearest(name string, candidates []string) (nearest string, distance int) {
	// The distance takes quadratic time, so long names are compared by their starts.
	spelling := func(text string) string { return strings.ToLower(Clip(text, 100)) }
	distance = math.MaxInt
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(spelling(name), spelling(candidate)); d < distance {
			nearest = candidate
			distance = d
		}
	}
	return nearest, distance
}

// Suggest returns the end of a message about an unknown name: the nearest candidate, if there is any.
func Suggest(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	nearest, distance := Nearest(name, candidates)
	if distance > len(name)/2+1 {
		return fmt.Sprintf("; the nearest is %q", nearest)
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
