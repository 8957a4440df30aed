package score

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/suites"
)

// outOfOrder returns a fault for the first call that is not the one listed at its place.
// It is for calls that are otherwise right, so there are no more of them than are listed.
func (j *judge) outOfOrder(listed []suites.Expected) (fault runfile.Fault, found bool) {
	asMade := slices.SortedFunc(slices.Values(j.calls), func(a, b call) int { return a.place - b.place })
	for i, made := range asMade {
		expected := listed[i]
		if made.Name == expected.Tool && j.fits(made, expected) {
			continue
		}
		want := phrase.Clip(expected.String(), 300)
		return runfile.Fault{
			Kind: runfile.OutOfOrder, Tool: made.Name, Want: want, Got: made.String(),
			Message: fmt.Sprintf("want %s as call %d, got %s", want, i+1, made),
		}, true
	}
	return runfile.Fault{}, false
}
