// Package exports_test is a program written against the first release: it uses every exported name, field and method
// of the public packages, at its type. The test is that it compiles, and nothing in it runs.
//
// Add to it at a release, and change no line that is here: what breaks one breaks somebody's program. A member whose
// type is internal can only be named.
package exports_test

// An untyped constant fits these, and a constant that has been given a type does not.
type (
	text        string
	wholeNumber int
)

// is takes only a T. Given the address of a field, it pins that field's exact type.
func is[T any](T) {}

// value has no address, so it lacks a method that has moved to the pointer.
func value[T any]() (zero T) { return zero }
