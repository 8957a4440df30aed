package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// Options choose the rules.
type Options struct {
	// Targets names the providers whose rules apply. With none, OpenAI's do.
	Targets []string
	// Disabled holds RULE, or RULE:GLOB to turn a rule off for some tools.
	Disabled []string
}

type exemption struct {
	rule  string
	tools *glob.Pattern
}

func (l *linter) configure(options Options) error {
	for _, name := range options.Targets {
		target, known := rules.Targets[strings.ToLower(name)]
		if !known {
			names := slices.Sorted(maps.Keys(rules.Targets))
			return fmt.Errorf("unknown target %q; there are %s", name, strings.Join(names, ", "))
		}
		l.targets[strings.ToLower(name)] = target
	}
	for _, text := range options.Disabled {
		rule, tools, _ := strings.Cut(text, ":")
		pattern, err := glob.Compile(cmp.Or(tools, "*"))
		if err := cmp.Or(checkRule(rule), err); err != nil {
			return fmt.Errorf("--disable: %w", err)
		}
		l.exemptions = append(l.exemptions, exemption{rule, pattern})
	}
	return nil
}

func checkRule(name string) error {
	if _, known := Rules[name]; !known {
		return fmt.Errorf("no rule is named %q%s", name, phrase.Suggest(name, slices.Sorted(maps.Keys(Rules))))
	}
	return nil
}

func switchedOff(d *tool.Definition) []*jsonx.Value {
	return document.OneOrMany(tool.OriginOf(d).Source.Get("x-lint-off"))
}

func checkExemptions(d *tool.Definition) error {
	for _, rule := range switchedOff(d) {
		if err := checkRule(rule.Str()); err != nil {
			return document.Problem{File: tool.OriginOf(d).File, Position: rule.Position, Message: err.Error()}
		}
	}
	return nil
}
