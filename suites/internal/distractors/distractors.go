// Package distractors holds the built-in tools that a sweep adds to a suite's own. It assumes that they
// never change, since recordings hold requests made with them.
package distractors

import (
	_ "embed"
	"sync"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Users' recordings depend on every byte of these definitions, so they never change.
//
//go:embed builtin.json
var builtin string

// Builtin returns the built-in distractors, which the file groups by domain.
var Builtin = sync.OnceValue(func() []*tool.Definition {
	var tools []*tool.Definition
	var problems document.Problems
	for _, domain := range jsonx.MustParse(builtin).Members {
		tools = append(tools, tool.Extract(domain.Value, "builtin", problems.In("builtin"))...)
	}
	return tools
})
