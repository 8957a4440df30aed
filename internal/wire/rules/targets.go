package rules

import (
	"fmt"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Target is the rules of a provider.
type Target struct {
	check  func(*checker)
	format func(Target, *tool.Definition) []Breach
	// most holds the limits on one request; 0 means that none is known.
	most load
}

// load counts what providers limit in one request. Optional and union parameters count in strict tools alone.
type load struct{ tools, strict, optional, unions int }

// Targets holds the providers by name.
var Targets = map[string]Target{
	"openai":    {(*checker).openAI, openAIFormat, load{tools: MaxTools}},
	"azure":     {(*checker).azure, openAIFormat, load{tools: MaxTools}},
	"gemini":    {(*checker).gemini, schemaBreaches, load{tools: 512}},
	"anthropic": {(*checker).anthropic, asSentToAnthropic, load{strict: 20, optional: 24, unions: 16}},
	"bedrock":   {(*checker).bedrock, schemaBreaches, load{}},
	"llama.cpp": {(*checker).llamaCpp, schemaBreaches, load{}},
}

func asSentToAnthropic(_ Target, format *tool.Definition) []Breach {
	return AnthropicFormat(FormatForAnthropic(format))
}

// Check returns what the provider would refuse.
func (t Target) Check(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	t.check(c)
	return c.breaches
}

// Excesses words each limit that a request with all these tools would pass.
func (t Target) Excesses(tools []*tool.Definition) (excesses []string) {
	sum := load{tools: len(tools)}
	for _, d := range tools {
		if !d.Strict {
			continue
		}
		sum.strict++
		newChecker(d).walk(func(sub *jsonx.Value, _ string, _ int) {
			sum.optional += max(len(sub.Get("properties").Fields())-len(sub.Get("required").List()), 0)
			if sub.Get("anyOf") != nil || len(sub.Get("type").List()) > 1 {
				sum.unions++
			}
		})
	}
	check := func(what string, n, most int) {
		if most > 0 && n > most {
			excesses = append(excesses, fmt.Sprintf("%d %s, and a request may have %d", n, what, most))
		}
	}
	check("tools", sum.tools, t.most.tools)
	check("strict tools", sum.strict, t.most.strict)
	check("optional parameters in strict tools", sum.optional, t.most.optional)
	check("parameters with union types in strict tools", sum.unions, t.most.unions)
	return excesses
}
