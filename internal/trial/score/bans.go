package score

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Ignored reports whether a step answers this call without judging it.
func Ignored(step *suites.Step, offered []*tool.Definition, made wire.Call) bool {
	return (&judge{Step: step}).ignores(tool.Find(offered, made.Name), made)
}

// ignores is false for a call that is forbidden or expected. used is nil if the call's tool was not offered.
func (j *judge) ignores(used *tool.Definition, made wire.Call) bool {
	step := j.Step
	if used == nil || j.forbids(used, made) {
		return false
	}
	if slices.Contains(step.Ignore, made.Name) {
		return true
	}
	if len(step.IgnoreCalls) == 0 {
		return false
	}
	arguments, _ := jsonx.Parse([]byte(made.Arguments))
	fits := func(listed suites.Expected) bool {
		if listed.Tool != made.Name || !arguments.Is(jsonx.Object) {
			return false
		}
		mismatches, err := match.Of(listed.Arguments).Match(arguments, tool.SchemaOf(used).Node)
		return len(mismatches) == 0 && err == nil
	}
	return slices.ContainsFunc(step.IgnoreCalls, fits) && !slices.ContainsFunc(slices.Concat(step.Expect...), fits)
}

// forbids gives a call no benefit of the doubt: arguments that cannot be read may be the forbidden ones.
func (j *judge) forbids(used *tool.Definition, made wire.Call) bool {
	if slices.Contains(j.Forbid, made.Name) {
		return true
	}
	return slices.ContainsFunc(j.ForbidCalls, func(banned suites.Expected) bool {
		if banned.Tool != made.Name {
			return false
		}
		arguments, _ := jsonx.Parse([]byte(made.Arguments))
		if !arguments.Is(jsonx.Object) {
			return true
		}
		var node *schema.Node
		if used != nil {
			node = tool.SchemaOf(used).Node
		}
		// Under a strict schema, null is how a model leaves an argument to its default.
		given := arguments.Keep(func(key string) bool { return arguments.Get(key).Given() })
		return slices.ContainsFunc([]*jsonx.Value{arguments, given}, func(v *jsonx.Value) bool {
			mismatches, err := match.Of(banned.Arguments).MatchWith(j.meaning, v, node)
			return len(mismatches) == 0 || err != nil
		})
	})
}
