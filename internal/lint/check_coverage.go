package lint

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

func noNoCallCase(c *check, suite *suites.Suite) {
	if !slices.ContainsFunc(suite.Cases, (*suites.Case).ExpectsNoCall) {
		c.addToFile(suite.File, "add a prompt with `expect: []`", "no case tests that the model leaves the tools alone")
	}
}

func noParallelCase(c *check, suite *suites.Suite) {
	several := func(calls []suites.Expected) bool { return len(calls) > 1 }
	if !slices.ContainsFunc(alternativesOf(suite), several) {
		c.addToFile(suite.File, "add a prompt that asks for two things", "no case expects several calls in one reply")
	}
}

// alternativesOf returns every set of calls that some step of a suite accepts.
func alternativesOf(suite *suites.Suite) [][]suites.Expected {
	var alternatives [][]suites.Expected
	for _, c := range suite.Cases {
		for _, step := range c.Steps {
			alternatives = append(alternatives, step.Expect...)
		}
	}
	return alternatives
}

// expectedArguments holds, by tool, the arguments of each expected call, or nil where any will do.
func expectedArguments(all []*suites.Suite) map[string][]*jsonx.Value {
	expected := map[string][]*jsonx.Value{}
	for _, suite := range all {
		for _, call := range slices.Concat(alternativesOf(suite)...) {
			expected[call.Tool] = append(expected[call.Tool], argumentsOf(call))
		}
	}
	return expected
}

func argumentsOf(call suites.Expected) *jsonx.Value {
	if call.Arguments == nil {
		return nil
	}
	source := match.Of(call.Arguments).Source()
	if exact := source.Get("$exact"); exact != nil {
		return exact
	}
	return source
}

func uncoveredTool(c *check, d *tool.Definition, calls []*jsonx.Value) {
	if len(calls) == 0 {
		c.add(d, "/name", "add a case for it", "no case expects this tool")
	}
}

func uncoveredParameters(c *check, d *tool.Definition, calls []*jsonx.Value) {
	if len(calls) == 0 {
		return // the whole tool is reported
	}
	for _, name := range tool.SchemaOf(d).Node.Names() {
		if len(valuesOf(name, calls)) == 0 {
			c.add(d, jsonx.Child("/parameters/properties", name), "add a case that expects a value for it",
				"no case checks the parameter %s", name)
		}
	}
}

func uncoveredValues(c *check, d *tool.Definition, calls []*jsonx.Value) {
	root := tool.SchemaOf(d).Node
	for _, name := range root.Names() {
		given := jsonx.NewArray(valuesOf(name, calls)...)
		if len(given.Items) == 0 {
			continue // the whole parameter is reported
		}
		node, _ := root.Property(name)
		var missing []string
		for _, choice := range slices.Concat(node.Choices(), node.Item(0).Choices()) {
			if choice.Given() && !mentions(given, choice) {
				missing = append(missing, choice.String())
			}
		}
		if len(missing) > 0 {
			c.add(d, jsonx.Child("/parameters/properties", name), "add a case for each",
				"no case expects %s to be %s", name, phrase.Some(missing, 6))
		}
	}
}

// valuesOf returns what the calls expect of one parameter.
func valuesOf(name string, calls []*jsonx.Value) []*jsonx.Value {
	var values []*jsonx.Value
	for _, arguments := range calls {
		if value := arguments.Get(name); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// mentions reports whether an expectation asks for a value.
func mentions(expectation, value *jsonx.Value) bool {
	return jsonx.Equal(expectation, value) ||
		slices.ContainsFunc(expectation.Items, func(item *jsonx.Value) bool { return mentions(item, value) }) ||
		slices.ContainsFunc(expectation.Members, func(m jsonx.Member) bool {
			return m.Key != "$not" && mentions(m.Value, value)
		})
}
