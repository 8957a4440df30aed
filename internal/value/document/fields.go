package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Mapping reports a value that is not a mapping, and each key that is not a known one.
func (report Reporter) Mapping(v *jsonx.Value, what string, known ...string) bool {
	if !v.Is(jsonx.Object) {
		report(v.Position, "%s must be a mapping, not %s", what, v.Kind)
		return false
	}
	for _, member := range v.Members {
		if !slices.Contains(known, member.Key) {
			report(member.Position, "unknown key %q in %s%s", member.Key, what, phrase.Suggest(member.Key, known))
		}
	}
	return true
}

// Text returns a scalar as it was written, or "" if it is absent.
func (report Reporter) Text(v *jsonx.Value, what string) string {
	if v == nil {
		return ""
	}
	if v.Kind == jsonx.Array || v.Kind == jsonx.Object {
		report(v.Position, "%s must be text, not %s", what, v.Kind)
	}
	return v.Text
}

// Bool returns a switch, which may also be spelled yes, no, on or off. It is nil if absent.
func (report Reporter) Bool(v *jsonx.Value, what string) *bool {
	if !v.Given() {
		return nil
	}
	switch strings.ToLower(v.Text) {
	case "true", "yes", "on":
		return new(true)
	case "false", "no", "off":
		return new(false)
	}
	report(v.Position, "%s must be true or false", what)
	return nil
}

// On is Bool for a switch that is off unless it is given.
func (report Reporter) On(v *jsonx.Value, what string) bool {
	on := report.Bool(v, what)
	return on != nil && *on
}

// Number returns a number from low to high, or 0 if it is absent.
func (report Reporter) Number(v *jsonx.Value, what string, low, high float64) float64 {
	if v == nil {
		return 0
	}
	n, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || !v.Is(jsonx.Number) || n < low || n > high {
		report(v.Position, "%s must be a number from %g to %g", what, low, high)
		return 0
	}
	return n
}

// OneOrMany returns a list's items, or a single value as a list of one.
func OneOrMany(v *jsonx.Value) []*jsonx.Value {
	if v.Given() && v.Kind != jsonx.Array {
		return []*jsonx.Value{v}
	}
	return v.List()
}
