package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/suites"
)

// Wanted words what a step expects.
func Wanted(step *suites.Step) string {
	var parts []string
	if len(step.Expect) > 0 {
		parts = append(parts, wantedCalls(step))
	}
	if step.AnyCall {
		parts = append(parts, "any valid call")
	}
	banned := slices.Clone(step.Forbid)
	for _, call := range step.ForbidCalls {
		banned = append(banned, call.String())
	}
	if len(banned) > 0 {
		parts = append(parts, "never "+strings.Join(banned, ", "))
	}
	if step.Reply != nil {
		parts = append(parts, "reply "+step.Reply.String())
	}
	if step.ResponseSchema != nil {
		parts = append(parts, "output that fits the schema")
	}
	if step.Output != nil {
		parts = append(parts, "output "+step.Output.String())
	}
	return cmp.Or(strings.Join(parts, "; "), "valid calls")
}

func wantedCalls(step *suites.Step) string {
	joint := " + "
	if step.Ordered {
		joint = " then "
	}
	var alternatives []string
	for _, calls := range step.Expect {
		var texts []string
		for _, expected := range calls {
			texts = append(texts, expected.String())
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(texts, joint), "no call"))
	}
	return strings.Join(alternatives, " or ")
}
