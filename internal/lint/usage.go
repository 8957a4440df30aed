package lint

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// coverage reports what no case of any of the suites tests.
func (l *linter) coverage(all []*suites.Suite) {
	expected := map[string][]*jsonx.Value{}
	for _, suite := range all {
		parallel := false
		for _, c := range suite.Cases {
			for _, step := range c.Steps {
				for _, calls := range step.Expect {
					parallel = parallel || len(calls) > 1
					for _, call := range calls {
						expected[call.Tool] = append(expected[call.Tool], argumentsOf(call))
					}
				}
			}
		}
		if !slices.ContainsFunc(suite.Cases, (*suites.Case).ExpectsNoCall) {
			l.addToFile(suite.File, "no-no-call-case", "add a prompt with `expect: []`",
				"no case tests that the model leaves the tools alone")
		}
		if !parallel {
			l.addToFile(suite.File, "no-parallel-case", "add a prompt that asks for two things",
				"no case expects several calls in one reply")
		}
	}
	for _, suite := range all {
		for _, d := range suite.Tools {
			if tool.IsFunction(d) {
				l.toolCoverage(d, expected[d.Name])
			}
		}
	}
}

func argumentsOf(call suites.Expected) *jsonx.Value {
	if call.Arguments == nil {
		return nil
	}
	source := call.Arguments.Source()
	if exact := source.Get("$exact"); exact != nil {
		return exact
	}
	return source
}

func (l *linter) toolCoverage(d *tool.Definition, calls []*jsonx.Value) {
	if len(calls) == 0 {
		l.add(d, "uncovered-tool", "/name", "add a case for it", "no case expects this tool")
		return
	}
	root := tool.SchemaOf(d).Node
	for _, name := range root.Names() {
		path := jsonx.Child("/parameters/properties", name)
		given := jsonx.NewArray()
		for _, arguments := range calls {
			if value := arguments.Get(name); value != nil {
				given.Items = append(given.Items, value)
			}
		}
		if len(given.Items) == 0 {
			l.add(d, "uncovered-parameter", path, "add a case that expects a value for it",
				"no case checks the parameter %s", name)
			continue
		}
		node, _ := root.Property(name)
		var missing []string
		for _, choice := range slices.Concat(node.Choices(), node.Item(0).Choices()) {
			if choice.Given() && !mentions(given, choice) {
				missing = append(missing, choice.String())
			}
		}
		if len(missing) > 0 {
			l.add(d, "uncovered-value", path, "add a case for each",
				"no case expects %s to be %s", name, phrase.Some(missing, 6))
		}
	}
}

// mentions reports whether an expectation asks for a value.
func mentions(expectation, value *jsonx.Value) bool {
	return jsonx.Equal(expectation, value) ||
		slices.ContainsFunc(expectation.Items, func(item *jsonx.Value) bool { return mentions(item, value) }) ||
		slices.ContainsFunc(expectation.Members, func(m jsonx.Member) bool {
			return m.Key != "$not" && mentions(m.Value, value)
		})
}

// leastTogether is how often two tools must follow each other before that looks like a habit.
const leastTogether = 2

// sequences reports the tools that the passing trials of a run call only one after the other.
func (l *linter) sequences(path string) error {
	calls := map[string]int{}
	follows := map[[2]string]int{}
	err := runfile.Read(path, func(line runfile.Line) error {
		if t, isTrial := line.(*runfile.Trial); isTrial && t.Status == runfile.Pass {
			for i, call := range t.Calls {
				calls[call.Name]++
				if i > 0 && t.Calls[i-1].Reply < call.Reply {
					follows[[2]string{t.Calls[i-1].Name, call.Name}]++
				}
			}
		}
		return nil
	})
	for pair, times := range follows {
		if times >= leastTogether && calls[pair[0]] == times && calls[pair[1]] == times {
			l.report(Finding{
				Rule: "always-together", Severity: Info, Tool: pair[0], File: path, Line: 1, Column: 1,
				Fix:     "one tool that does both saves a request",
				Message: fmt.Sprintf("%s follows it all %d times, and is never called otherwise", pair[1], times),
			})
		}
	}
	return err
}
