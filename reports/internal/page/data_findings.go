package page

import (
	"slices"
	"strconv"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

type finding struct {
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Path     string        `json:"path,omitempty"`
	// Message and Fix are indexes of texts.
	Message int `json:"message"`
	Fix     int `json:"fix"`
}

// rulesOfFiles judge a file as a whole, which a run's definitions, gathered from several, are not.
var rulesOfFiles = []string{"duplicate-name", "name-clash", "naming-style", "many-tools", "tool-limit", "strict-unused"}

// lint checks each variant's own definitions, as those of two variants are never offered together.
// A finding's file is the index of its tool.
func (in *Input) lint() ([]lint.Finding, error) {
	byVariant := map[string][]*tool.Definition{}
	for _, t := range in.Summary.Run.Tools() {
		byVariant[t.Variant] = append(byVariant[t.Variant], parsed(t, strconv.Itoa(t.Index))...)
	}
	var findings []lint.Finding
	for _, variant := range slices.Concat([]string{""}, in.Summary.Header.Variants) {
		input := &lint.Input{Sets: []lint.Set{{Tools: byVariant[variant]}}}
		result, err := lint.Check(input, lint.Options{Disabled: rulesOfFiles})
		if err != nil {
			return nil, err
		}
		findings = append(findings, result.Findings...)
	}
	return findings, nil
}

// lintMeanwhile starts linting, which is the slowest part of a large page, and returns what adds its findings.
func (b *builder) lintMeanwhile() (addFindings func()) {
	var findings []lint.Finding
	var err error
	var linting sync.WaitGroup
	linting.Go(func() { findings, err = b.lint() })
	return func() {
		linting.Wait()
		if err != nil {
			b.omit("Definitions have no lint findings here: %v.", err)
		}
		for _, f := range findings {
			b.addFinding(f)
		}
	}
}

func (b *builder) addFinding(f lint.Finding) {
	index, err := strconv.Atoi(f.File)
	if err != nil {
		return
	}
	d := &b.Definitions[b.sides[0].definitions[index]]
	d.Findings = append(d.Findings, finding{f.Rule, f.Severity, f.Path, b.texts.add(f.Message), b.texts.add(f.Fix)})
}

// parsed returns nothing for a definition that a damaged file has made unreadable. The page still shows its text.
func parsed(t *runfile.Tool, file string) []*tool.Definition {
	value, err := jsonx.Parse(t.Definition)
	if err != nil {
		return nil
	}
	return tool.Extract(value, file, func(jsonx.Position, string, ...any) {})
}
