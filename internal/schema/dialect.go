package schema

import "github.com/tooltrial/tooltrial/internal/jsonx"

// standard returns the copy of a schema that the validator gets.
func standard(root *jsonx.Value, relax Relax) *jsonx.Value {
	root = root.Clone()
	Walk(root, func(sub *jsonx.Value, _ string, _ int) {
		if relax.Formats {
			*sub = *sub.Without("format")
		}
		if relax.Patterns {
			*sub = *sub.Without("pattern")
		}
	})
	return root
}
