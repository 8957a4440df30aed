// Package jsonx holds JSON exactly as it was written: members in order,
// numbers as their literals, and each value with its place in the source.
package jsonx

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"
)

// Kind is one of JSON's six types.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "text", "a list", "a mapping"}[k]
}

// Position is a place in a source file, counted from 1. It is zero where unknown.
type Position struct{ Line, Column int32 }

// Value is a JSON value. The reading methods accept nil, which stands for an absent value.
type Value struct {
	Kind Kind
	Position
	// Text is a string's content, or the literal of a number or a boolean.
	Text    string
	Items   []*Value
	Members []Member
}

// Member is a key of an object, with the key's position.
type Member struct {
	Key   string
	Value *Value
	Position
}

// NewString returns a string value.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewNumber returns the number with this literal.
func NewNumber(literal string) *Value { return &Value{Kind: Number, Text: literal} }

// NewBool returns a boolean value.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewArray returns a list of the items.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// Pair returns an object with one member.
func Pair(key string, value *Value) *Value { return NewObject().Add(key, value) }

// Is reports whether v is present and of this kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Given reports whether v is present and not null.
func (v *Value) Given() bool { return v != nil && v.Kind != Null }

// True reports whether v is the boolean true.
func (v *Value) True() bool { return v.Is(Bool) && v.Text == "true" }

// False reports whether v is the boolean false.
func (v *Value) False() bool { return v.Is(Bool) && v.Text == "false" }

// Str returns a string's content, and "" for any other value.
func (v *Value) Str() string {
	if v.Is(String) {
		return v.Text
	}
	return ""
}

// List returns an array's items, and nil for any other value.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Fields returns an object's members, and nil for any other value.
func (v *Value) Fields() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Keys returns an object's keys in order.
func (v *Value) Keys() []string {
	keys := make([]string, len(v.Fields()))
	for i, member := range v.Fields() {
		keys[i] = member.Key
	}
	return keys
}

// Get returns the member with this key, or nil.
func (v *Value) Get(key string) *Value {
	for _, member := range v.Fields() {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// First returns the member with the first of these keys that is given, or nil.
func (v *Value) First(keys ...string) *Value {
	for _, key := range keys {
		if found := v.Get(key); found.Given() {
			return found
		}
	}
	return nil
}

// Getter returns Get in a form that stays fast when called for every key of a large object.
func (v *Value) Getter() func(string) *Value {
	if len(v.Fields()) <= 32 {
		return v.Get
	}
	index := make(map[string]*Value, len(v.Members))
	for _, member := range v.Members {
		index[member.Key] = member.Value
	}
	return func(key string) *Value { return index[key] }
}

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
	copied.Items, copied.Members = slices.Clone(v.Items), slices.Clone(v.Members)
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
	var sort func(*Value)
	sort = func(v *Value) {
		slices.SortFunc(v.Members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
		for _, member := range v.Members {
			sort(member.Value)
		}
		for _, item := range v.Items {
			sort(item)
		}
	}
	v = v.Clone()
	sort(v)
	return v
}

// Rat returns a number's exact value, and nil for any other value.
func (v *Value) Rat() *big.Rat {
	if !v.Is(Number) {
		return nil
	}
	exact, _ := new(big.Rat).SetString(v.Text)
	return exact
}

// Equal reports whether two values are the same JSON: numbers by value,
// text after Unicode NFC, and objects whatever their order.
func Equal(a, b *Value) bool {
	if a == nil || b == nil || a.Kind != b.Kind {
		return a == b
	}
	switch a.Kind {
	case Number:
		return a.Text == b.Text || a.Rat().Cmp(b.Rat()) == 0
	case Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case Object:
		other := b.Getter()
		return len(a.Members) == len(b.Members) &&
			!slices.ContainsFunc(a.Members, func(m Member) bool { return !Equal(m.Value, other(m.Key)) })
	default:
		return a.Text == b.Text || norm.NFC.String(a.Text) == norm.NFC.String(b.Text)
	}
}

// Append appends v as compact JSON.
func (v *Value) Append(out []byte) []byte {
	switch {
	case !v.Given():
		return append(out, "null"...)
	case v.Kind == String:
		return AppendString(out, v.Text)
	case v.Kind == Array:
		out = append(out, '[')
		for i, item := range v.Items {
			out = item.Append(Separate(out, i))
		}
		return append(out, ']')
	case v.Kind == Object:
		out = append(out, '{')
		for i, member := range v.Members {
			out = member.Value.Append(append(AppendString(Separate(out, i), member.Key), ':'))
		}
		return append(out, '}')
	}
	return append(out, v.Text...)
}

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.Append(nil)) }

// Plain returns a string's content, and any other value as JSON.
func (v *Value) Plain() string {
	if v.Is(String) {
		return v.Text
	}
	return v.String()
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// Separate appends the comma that goes before every element but the first.
func Separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

// AppendString appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// Quote returns text as a JSON string.
func Quote(text string) string { return string(AppendString(nil, text)) }

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Child extends a JSON Pointer by one key.
func Child(pointer, key string) string { return pointer + "/" + pointerEscapes.Replace(key) }

// At returns the value that a JSON Pointer names, or nil.
func (v *Value) At(pointer string) *Value {
	for key := range jsontext.Pointer(pointer).Tokens() {
		if i, err := strconv.Atoi(key); err == nil && v.Is(Array) && i >= 0 && i < len(v.Items) {
			v = v.Items[i]
		} else {
			v = v.Get(key)
		}
	}
	return v
}
