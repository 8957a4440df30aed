package jsonx

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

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
