package schema

import (
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// hint says why a text that looks right was refused. It is "" where there is nothing to add.
func hint(failure jsonschema.ErrorKind, v *jsonx.Value) string {
	if !v.Is(jsonx.String) {
		return ""
	}
	switch failure := failure.(type) {
	case *kind.Type:
		if inner, err := jsonx.Parse([]byte(v.Text)); err == nil && inner.Kind >= jsonx.Array {
			return " (double-encoded: JSON inside a string)"
		}
	case *kind.Format:
		if failure.Want == "date-time" && lacksOffset(v.Text) {
			return disputed("a date-time with no offset", "offsets")
		}
		if looselySpelled(failure.Want, v.Text) {
			return disputed("this spelling", "formats")
		}
	case *kind.Pattern:
		if matchesInAnyScript(failure.Want, v.Text) {
			return disputed(`whether \w, \d and \b reach past ASCII`, "unicode")
		}
	}
	return ""
}

func disputed(what, relaxName string) string {
	return " (validators disagree on " + what + `; "relax: [` + relaxName + `]" in the suite accepts it)`
}

func matchesInAnyScript(expression, text string) bool {
	pattern, err := compilePattern(expression, true)
	if err != nil {
		return false
	}
	matched, _ := pattern.Match(text) // undecided, it gets no hint
	return matched
}
