package lint

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/apirules"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/schema"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// refusals reports what an API would refuse in one definition.
func (l *linter) refusals(d *tool.Definition) {
	breaches := apirules.OpenAI(d)
	for _, name := range slices.Sorted(maps.Keys(l.targets)) {
		breaches = append(breaches, l.targets[name].Check(d)...)
	}
	for _, b := range breaches {
		severity := Error
		if b.Doubtful {
			severity = Warning
		}
		l.addAs(severity, d, b.Rule, b.Path, b.Fix, b.Message)
	}
	l.unknownRequired(d)
}

// branch matches the pointer of a schema that only adds to another, which may hold the properties.
var branch = lexical.Pattern(`/(?:(?:allOf|anyOf|oneOf)/\d+|if|then|else|not|dependentSchemas/[^/]+)$`)

func (l *linter) unknownRequired(d *tool.Definition) {
	schema.Walk(tool.SchemaOf(d).Source(), func(sub *jsonx.Value, pointer string, _ int) {
		properties := sub.Get("properties")
		open := properties == nil && pointer != "" || sub.First("$ref", "allOf", "anyOf", "oneOf", "patternProperties") != nil
		if open || branch().MatchString(pointer) {
			return
		}
		names := map[string]bool{}
		for _, name := range properties.Keys() {
			names[name] = true
		}
		for i, name := range sub.Get("required").List() {
			if name.Is(jsonx.String) && !names[name.Text] {
				l.add(d, "required-unknown", "/parameters"+pointer+"/required/"+strconv.Itoa(i), "define it under properties, or take it out of required",
					"%q is required, and no property has that name%s", name.Text, lexical.Suggest(name.Text, properties.Keys()))
			}
		}
	})
}

// limits reports the limits of the targets on a whole request.
func (l *linter) limits(file string, tools []*tool.Definition) {
	for _, name := range slices.Sorted(maps.Keys(l.targets)) {
		for _, excess := range l.targets[name].Excesses(tools) {
			l.addToFile(file, "tool-limit", "offer fewer tools in one request", "%s: %s", name, excess)
		}
	}
}
