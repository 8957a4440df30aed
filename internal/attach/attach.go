// Package attach lets our packages keep their own data in a public value, where no user can see or name it.
package attach

import "sync/atomic"

// Slot holds one value. A public struct embeds it under an unexported alias.
type Slot struct{ held atomic.Value }

func (s *Slot) slotOf() *Slot { return s }

// Holder is a struct that embeds a Slot.
type Holder interface{ slotOf() *Slot }

// Get returns what a holder keeps, which is a new T the first time. It is safe for concurrent use.
func Get[T any](h Holder) *T {
	held := &h.slotOf().held
	if held.Load() == nil {
		held.CompareAndSwap(nil, new(T))
	}
	return held.Load().(*T)
}

// Set gives a new holder its value.
func Set[T any](h Holder, value *T) { h.slotOf().held.Store(value) }
