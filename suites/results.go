package suites

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

func (p caseParser) readResults(step *Step, v *jsonx.Value, ofSuite bool) {
	if !v.Given() || !p.report.Mapping(v, "results", v.Keys()...) {
		return
	}
	for _, member := range v.Members {
		if ofSuite && p.box != p.toolbox && len(p.box.meant(member.Key)) == 0 {
			continue
		}
		t := p.findAnywhere(p.box, &jsonx.Value{Kind: jsonx.String, Text: member.Key, Position: member.Position})
		name := wholeName(t, member.Key)
		rules := member.Value.Items
		if !areRules(rules) {
			step.Results = append(step.Results, Result{Tool: name, Content: member.Value.Plain()})
			continue
		}
		for _, rule := range rules {
			step.Results = append(step.Results, p.readRule(rule, name, t))
		}
	}
}

// areRules tells results that depend on the arguments from a result that happens to be a list.
func areRules(items []*jsonx.Value) bool {
	lacksWhen := func(item *jsonx.Value) bool { return item.Get("when") == nil }
	return len(items) > 0 && !slices.ContainsFunc(items, lacksWhen)
}

func (p caseParser) readRule(rule *jsonx.Value, name string, t *Tool) Result {
	p.report.Mapping(rule, "a result", "when", "result", "error")
	content, failure := rule.Get("result"), rule.Get("error")
	if (content == nil) == (failure == nil) {
		p.report(rule.Position, "give either result or error beside when")
	}
	if failure != nil {
		content = jsonx.Pair("error", failure)
	}
	when := p.readArguments(rule.Get("when"), t)
	if claims, _ := match.Of(when).Claims(); claims > 0 {
		p.report(rule.Position, "a judge does not choose results, so when takes no $means and no $was")
	}
	return Result{Tool: name, When: when, Content: content.Plain()}
}
