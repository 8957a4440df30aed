package jsonx

import (
	"slices"
	"strings"
)

// Add appends a member whose key is new, unless value is nil, and returns v.
func (v *Value) Add(key string, value *Value) *Value {
	if value != nil {
		v.Members = append(v.Members, Member{Key: key, Value: value, Position: value.Position})
	}
	return v
}

// Set replaces a member in its place, or appends it, and returns v.
func (v *Value) Set(key string, value *Value) *Value {
	for i := range v.Members {
		if v.Members[i].Key == key {
			v.Members[i].Value = value
			return v
		}
	}
	return v.Add(key, value)
}

// Without returns a shallow copy of an object that lacks these keys.
func (v *Value) Without(keys ...string) *Value {
	return v.Keep(func(key string) bool { return !slices.Contains(keys, key) })
}

// Keep returns a shallow copy of an object with only the keys that are wanted.
func (v *Value) Keep(wanted func(key string) bool) *Value {
	copied := *v
	copied.Members = slices.DeleteFunc(slices.Clone(v.Members), func(m Member) bool { return !wanted(m.Key) })
	return &copied
}

// MapStrings returns a deep copy of v with every string value passed through change.
func (v *Value) MapStrings(change func(string) string) *Value {
	if v == nil {
		return nil
	}
	copied := *v
	if v.Kind == String {
		copied.Text = change(v.Text)
	}
	copied.Items = slices.Clone(v.Items)
	copied.Members = slices.Clone(v.Members)
	for i, item := range v.Items {
		copied.Items[i] = item.MapStrings(change)
	}
	for i, member := range v.Members {
		copied.Members[i].Value = member.Value.MapStrings(change)
	}
	return &copied
}

// Clone returns a deep copy.
func (v *Value) Clone() *Value { return v.MapStrings(func(s string) string { return s }) }

// Sorted returns a copy of v with the members of every object in order of their keys.
func (v *Value) Sorted() *Value {
	copied := v.Clone()
	sortMembers(copied)
	return copied
}

func sortMembers(v *Value) {
	slices.SortFunc(v.Members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	for _, member := range v.Members {
		sortMembers(member.Value)
	}
	for _, item := range v.Items {
		sortMembers(item)
	}
}
