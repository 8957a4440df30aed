// Package definition holds the type of a tool, which package suites calls Tool.
package definition

import (
	"encoding/json"

	"github.com/tooltrial/tooltrial/internal/attach"
)

// Tool is a tool as a model is shown it. It may be edited between runs, but not during one.
type Tool struct {
	Name        string
	Description string
	// Parameters is the JSON Schema of the arguments, in the author's order. Nil means no arguments.
	Parameters json.RawMessage
	// Strict asks the server to enforce the schema.
	Strict bool

	slot //nolint:unused // see slot
}

var _ attach.Holder = (*Tool)(nil)

// slot holds where a tool was read, and what its file says beyond the exported fields.
type slot = attach.Slot //nolint:unused // package attach reaches it through an interface
