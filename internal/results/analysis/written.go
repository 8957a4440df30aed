package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Definitions finds which definition a name stood for in a row. Variants and suites may each have their own.
type Definitions map[string][]*runfile.Tool

// Definitions indexes the run's definitions by name.
func (s *Summary) Definitions() Definitions {
	byName := Definitions{}
	for _, t := range s.run.tools {
		if t != nil {
			byName[t.Name] = append(byName[t.Name], t)
		}
	}
	return byName
}

// In returns the definition that a row had under a name, or nil if that is not known.
func (d Definitions) In(row Row, name string) *runfile.Tool {
	wasOffered := func(t *runfile.Tool) bool { return row.Sample != nil && slices.Contains(row.Sample.Tools, t.Index) }
	isTheVariants := func(t *runfile.Tool) bool { return t.Variant == row.Cell.Variant }
	isNeeded := func(t *runfile.Tool) bool { return slices.Contains(row.Case.Needs, t.Index) }
	isTheOnlyOne := func(t *runfile.Tool) bool { return t.Variant == "" && len(d[name]) == 1 }
	for _, fits := range []func(*runfile.Tool) bool{wasOffered, isTheVariants, isNeeded, isTheOnlyOne} {
		if i := slices.IndexFunc(d[name], fits); i >= 0 {
			return d[name][i]
		}
	}
	return nil
}
