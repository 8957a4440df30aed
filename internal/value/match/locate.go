package match

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// locate is match for a whole value. Where a matcher such as $exact or $oneOf refuses a mapping as a whole, the
// mismatch names one key at fault, so that a reader can mark it. The number of mismatches stays as it is.
func (m *Matcher) locate(s *subject) []Mismatch {
	found := m.match(s, "", nil)
	if len(found) == 0 || !s.value.Is(jsonx.Object) {
		return found
	}
	if m.literal.Is(jsonx.Object) && !jsonx.Equal(m.literal, s.value) {
		return []Mismatch{differingKey(m.literal, s.value, found[0])}
	}
	failed := slices.DeleteFunc(slices.Clone(m.tests), func(t test) bool { return t.holds(s) })
	for i, whole := range found {
		if whole.Path == "" && len(failed) > 0 && whole.Want == failed[0].want {
			found[i] = failed[0].narrow(s, whole)
			failed = failed[1:]
		}
	}
	return found
}

func differingKey(want, got *jsonx.Value, whole Mismatch) Mismatch {
	for _, key := range slices.Concat(want.Keys(), got.Keys()) {
		if !jsonx.Equal(want.Get(key), got.Get(key)) {
			return Mismatch{jsonx.Child("", key), schema.Show(want.Get(key)), schema.Show(got.Get(key))}
		}
	}
	return whole
}

// narrow returns a mismatch at one key for a test that a mapping failed, or else whole.
func (t test) narrow(s *subject, whole Mismatch) Mismatch {
	if t.negated != nil && len(t.negated.fields) > 0 {
		first := t.negated.fields[0]
		got := schema.Show(s.value.Get(first.Key))
		if len(t.negated.fields) > 1 {
			return Mismatch{jsonx.Child("", first.Key), whole.Want, got}
		}
		return Mismatch{jsonx.Child("", first.Key), "anything but " + first.matcher.describe(), got}
	}
	var nearest []Mismatch
	for _, inner := range t.inner {
		found := inner.locate(s)
		if len(found) > 0 && (nearest == nil || len(found) < len(nearest)) {
			nearest = found
		}
	}
	if nearest == nil || nearest[0].Path == "" {
		return whole
	}
	narrowed := nearest[0]
	if len(t.inner) > 1 {
		narrowed.Want += " (for " + whole.Want + ")"
	}
	return narrowed
}
