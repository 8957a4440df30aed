package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Comparable says why a run cannot be compared with a baseline. It needs only the run's header and cases.
func Comparable(r, base *tally.Run, oneShard bool) error {
	reason := cmp.Or(settingsDiffer(r.Header, base.Header), distractorsDiffer(r.Header, base.Header))
	switch {
	case r.Imported:
		reason = "imported replies pass by construction, so they can only be the baseline; ask a model with --model"
	case !base.Imported && judgeOf(r) != judgeOf(base):
		reason = fmt.Sprintf("the baseline had %s, and this run has %s", judgeOf(base), judgeOf(r))
	case base.Unasked() || r.Unasked():
		reason = "one of them asked nothing, as no request differed from its revision's"
	case reason != "":
	case !sharesModel(r, base):
		reason = "they share no model, and one of them has several"
		if !slices.Contains(base.Header.Variants, runfile.BaseVariant) {
			reason = "the baseline has no base, and shares no model and variant with this run"
		}
	case !oneShard && len(TwinsIn(r, base)) == 0:
		reason = "they share no case; a case is known by its messages"
	default:
		return nil
	}
	return errors.New("the runs cannot be compared: " + reason)
}

func settingsDiffer(now, then *runfile.Header) string {
	shared := func(count int) bool { return slices.Contains(then.Counts, count) }
	bothHaveAll := now.All != 0 && then.All != 0
	if reason := now.Differs(then.Spec); reason != "" {
		return reason
	}
	if len(now.Counts) > 0 && !bothHaveAll && !slices.ContainsFunc(now.Counts, shared) {
		return fmt.Sprintf("they share no tool count: the baseline has %v", then.Counts)
	}
	return ""
}

func distractorsDiffer(now, then *runfile.Header) string {
	for _, suite := range now.Suites {
		for _, earlier := range then.Suites {
			if earlier.Name == suite.Name && earlier.Distractors != suite.Distractors {
				return "the suite " + suite.Name + " has other distractors than in the baseline"
			}
		}
	}
	return ""
}

func sharesModel(r, base *tally.Run) bool {
	// With --only, neither run need have a base.
	variants := append([]string{runfile.BaseVariant}, r.Header.Variants...)
	for _, model := range r.Header.Models {
		for _, variant := range variants {
			if counterpart(r, base, tally.Arm{Model: model.Name, Variant: variant}) != nil {
				return true
			}
		}
	}
	return len(r.Header.Models) == 0
}

func modelNames(r *tally.Run) []string {
	var names []string
	for _, m := range r.Header.Models {
		names = append(names, m.Name)
	}
	for a := range r.ByArm {
		names = append(names, a.Model)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// counterpart returns the baseline's arm that one of this run's is paired with, or nil.
// Two runs of one model each pair whatever its name, since the model is part of what is under test.
func counterpart(r, base *tally.Run, a tally.Arm) *tally.Series {
	if theirs := modelNames(base); len(theirs) == 1 && len(modelNames(r)) == 1 {
		a.Model = theirs[0]
	}
	return cmp.Or(base.ByArm[a], base.ByArm[tally.Arm{Model: a.Model, Variant: runfile.BaseVariant}])
}

func judgeOf(r *tally.Run) string {
	if r.Header.Judge == nil {
		return "no judge"
	}
	return "--judge " + r.Header.Judge.Name
}
