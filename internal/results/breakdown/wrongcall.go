package breakdown

import (
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// What stands in a confusion in the place of a tool. ExtraCall is wanted of a call that came beside others that were
// wanted, which is another mistake than calling where none should be made.
const (
	NoCall    = "(no call)"
	ExtraCall = "(extra call)"
)

// WrongCall is a call that went to Got where Want was expected.
type WrongCall struct{ Want, Got string }

// WrongCallOf returns the confusion that a fault counts as, if it is one.
func WrongCallOf(fault runfile.Fault, each *runfile.Case, t *runfile.Trial) (pair WrongCall, confused bool) {
	if fault.Tool == "" {
		return WrongCall{}, false
	}
	switch fault.Kind {
	case runfile.WrongTool:
		return WrongCall{Want: fault.Want, Got: fault.Tool}, true
	case runfile.MissingCall:
		return WrongCall{Want: fault.Tool, Got: NoCall}, true
	case runfile.ExtraCall, runfile.ForbiddenCall:
		if wantsNoCall(each, t, fault) {
			return WrongCall{Want: NoCall, Got: fault.Tool}, true
		}
		return WrongCall{Want: ExtraCall, Got: fault.Tool}, true
	}
	return WrongCall{}, false
}

// wantsNoCall reports whether the step of a fault wanted no call at all. A trial lists the calls wanted by all of its
// steps together, so a later step's own wording has to say.
func wantsNoCall(each *runfile.Case, t *runfile.Trial, fault runfile.Fault) bool {
	const wording = "no call"
	if len(t.Expected) == 0 {
		return true
	}
	steps := Steps(each, t.Variant)
	if fault.Step < 0 || fault.Step >= len(steps) {
		return false
	}
	calls, _, _ := strings.Cut(steps[fault.Step].Want, ";")
	return calls == wording
}

// Steps returns what a case wants under a variant.
func Steps(c *runfile.Case, variant string) []runfile.Step {
	if steps, changed := c.StepsByVariant[variant]; changed {
		return steps
	}
	return c.Steps
}
