// Package jsonx holds JSON exactly as it was written: members in order,
// numbers as their literals, and each value with its place in the source. It assumes
// that a value which is shared is not changed; the methods that copy say so.
//
// Use it for users' documents, for whatever is edited or written, and to marshal the project's own structs.
// Use gjson only to read, without editing, what a server sent or a stored line holds.
package jsonx

import (
	"math/big"
	"slices"
	"strconv"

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
