package bfclgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func among(v *jsonx.Value, options []*jsonx.Value, same func(v, option *jsonx.Value) bool) bool {
	return slices.ContainsFunc(options, func(option *jsonx.Value) bool { return same(v, option) })
}

// equalLists takes a blank option for the empty list.
func equalLists(v, option *jsonx.Value) bool {
	return (option.Is(jsonx.Array) || isBlank(option)) && slices.EqualFunc(v.Items, option.List(), equalFolded)
}

var folding = strings.NewReplacer(" ", "", ",", "", ".", "", "/", "", "-", "", "_", "", "*", "", "^", "", "'", `"`)

func equalFolded(a, b *jsonx.Value) bool {
	if a.Is(jsonx.String) && b.Is(jsonx.String) {
		// The leaderboard lowers the case, which is not Unicode's folding.
		standard := func(v *jsonx.Value) string { return strings.ToLower(folding.Replace(v.Text)) }
		return standard(a) == standard(b)
	}
	return equal(a, b)
}

// equal is Python's ==, to which true is 1.
func equal(a, b *jsonx.Value) bool {
	if b == nil {
		return false
	}
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case kindOf(a) == integer && kindOf(b) == integer:
		return jsonx.Equal(a, b)
	case aIsNumber && bIsNumber:
		return x == y
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, equal) && equalMembers(a, b)
}

func equalMembers(a, b *jsonx.Value) bool {
	differs := func(member jsonx.Member) bool { return !equal(member.Value, b.Get(member.Key)) }
	return len(a.Members) == len(b.Members) && !slices.ContainsFunc(a.Members, differs)
}

func number(v *jsonx.Value) (float64, bool) {
	switch {
	case v.True():
		return 1, true
	case v.Is(jsonx.Number):
		value, _ := strconv.ParseFloat(v.Text, 64)
		return value, true
	}
	return 0, v.False()
}
