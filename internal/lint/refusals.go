package lint

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
	"github.com/tooltrial/tooltrial/suites"
)

// refusals reports what an API would refuse in one definition.
func (l *linter) refusals(d *tool.Definition) {
	for _, b := range l.breaches(rules.Target.Check, d) {
		l.addAs(severityOf(b), d, b.Rule, b.Path, b.Fix, b.Message)
	}
	for _, b := range unknownRequired(d) {
		l.addAs(Error, d, b.Rule, b.Path, b.Fix, b.Message)
	}
}

// breaches returns what any target refuses, or else OpenAI, each once.
func (l *linter) breaches(
	check func(rules.Target, *tool.Definition) []rules.Breach, d *tool.Definition,
) []rules.Breach {
	if len(l.targets) == 0 {
		return check(rules.Targets["openai"], d)
	}
	var all []rules.Breach
	for _, name := range slices.Sorted(maps.Keys(l.targets)) {
		isKnown := func(b rules.Breach) bool { return slices.Contains(all, b) }
		all = append(all, slices.DeleteFunc(check(l.targets[name], d), isKnown)...)
	}
	return all
}

func severityOf(breach rules.Breach) Severity {
	if breach.Doubtful {
		return Warning
	}
	return Error
}

// responseSchemas reports what an API would refuse in each response_schema, at the first case that has it.
func (l *linter) responseSchemas(all []*suites.Suite) {
	seen := map[*tool.Definition]bool{nil: true}
	for _, suite := range all {
		for _, c := range suite.Cases {
			for _, step := range c.Steps {
				if !seen[step.ResponseSchema] {
					seen[step.ResponseSchema] = true
					l.responseSchema(step.ResponseSchema, c)
				}
			}
		}
	}
}

func (l *linter) responseSchema(format *tool.Definition, c *suites.Case) {
	for _, b := range slices.Concat(l.breaches(rules.Target.CheckFormat, format), unknownRequired(format)) {
		fix, _, _ := strings.Cut(b.Fix, "; `tooltrial tools") // that command rewrites only tools
		l.report(Finding{
			Rule: b.Rule, Severity: severityOf(b), Tool: format.Name, Message: b.Message, Fix: fix,
			Path: "/response_schema" + strings.TrimPrefix(b.Path, "/parameters"),
			File: c.File, Line: int32(c.Line), Column: 1,
		})
	}
}

// branch matches the pointer of a schema that only adds to another, which may hold the properties.
var branch = lazy.Regexp(`/(?:(?:allOf|anyOf|oneOf)/\d+|if|then|else|not|dependentSchemas/[^/]+)$`)

func unknownRequired(d *tool.Definition) (breaches []rules.Breach) {
	schema.Walk(tool.SchemaOf(d).Source(), func(sub *jsonx.Value, pointer string, _ int) {
		properties := sub.Get("properties")
		free := properties == nil && pointer != ""
		extended := sub.First("$ref", "allOf", "anyOf", "oneOf", "patternProperties") != nil
		if free || extended || branch().MatchString(pointer) {
			return
		}
		names := map[string]bool{}
		for _, name := range properties.Keys() {
			names[name] = true
		}
		for i, name := range sub.Get("required").List() {
			if name.Is(jsonx.String) && !names[name.Text] {
				suggestion := phrase.Suggest(name.Text, properties.Keys())
				breaches = append(breaches, rules.Breach{
					Rule:    "required-unknown",
					Path:    "/parameters" + pointer + "/required/" + strconv.Itoa(i),
					Message: fmt.Sprintf("%q is required, and no property has that name%s", name.Text, suggestion),
					Fix:     "define it under properties, or take it out of required",
				})
			}
		}
	})
	return breaches
}
