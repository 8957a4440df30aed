package suites

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Warnings returns what was read in a way that its author may not expect, each as file:line:column: message.
func (s *Suite) Warnings() []string { return slices.Clone(s.warnings) }

// WithWarning returns a copy of the suite with one more warning.
func (s *Suite) WithWarning(warning string) *Suite {
	copied := *s
	copied.warnings = append(s.Warnings(), warning)
	return &copied
}

// warnOnce gives a message only at the first place that earns it.
func (p *parser) warnOnce(file string, at jsonx.Position, message string) {
	if !slices.ContainsFunc(p.suite.warnings, func(given string) bool { return strings.HasSuffix(given, message) }) {
		p.warn(file, at, "%s", message)
	}
}

// warn is for what cannot be an error, since suites that have it must keep loading.
func (p *parser) warn(file string, at jsonx.Position, format string, args ...any) {
	warning := document.Problem{File: file, Position: at, Message: fmt.Sprintf(format, args...)}.Error()
	if !slices.Contains(p.suite.warnings, warning) {
		p.suite.warnings = append(p.suite.warnings, warning)
	}
}
