package lint

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// check is one rule at work. What it adds has the rule's name and severity.
type check struct {
	*linter
	rule     string
	severity Severity
	// bareNames holds the tools' names without their servers', once a rule has needed them.
	bareNames map[string]bool
}

func (c *check) add(d *tool.Definition, path, fix, format string, args ...any) {
	c.addAs(c.severity, d, c.rule, path, fix, fmt.Sprintf(format, args...))
}

func (c *check) addToFile(file, fix, format string, args ...any) {
	c.report(Finding{
		Rule: c.rule, Severity: c.severity, Message: fmt.Sprintf(format, args...), Fix: fix,
		File: file, Line: 1, Column: 1,
	})
}

// eachTool applies a rule to each distinct function.
func eachTool(find func(*check, *tool.Definition)) func(*check) {
	return func(c *check) {
		for _, d := range c.tools {
			find(c, d)
		}
	}
}

// eachParameter applies a rule to each parameter, at any depth.
func eachParameter(find func(*check, parameter)) func(*check) {
	return eachTool(func(c *check, d *tool.Definition) {
		for _, object := range c.objectsOf(d) {
			for _, p := range object {
				find(c, p)
			}
		}
	})
}

// eachSet applies a rule to the functions that are offered in one request.
func eachSet(find func(c *check, file string, tools []*tool.Definition)) func(*check) {
	return func(c *check) {
		for _, set := range c.Sets {
			find(c, set.File, functions(set.Tools))
		}
	}
}

// eachSuite applies a rule to each suite.
func eachSuite(find func(*check, *suites.Suite)) func(*check) {
	return func(c *check) {
		for _, suite := range c.Suites {
			find(c, suite)
		}
	}
}

// eachSuiteTool applies a rule to each function of a suite, with the arguments of each call of it that any suite
// expects.
func eachSuiteTool(find func(c *check, d *tool.Definition, calls []*jsonx.Value)) func(*check) {
	return func(c *check) {
		expected := expectedArguments(c.Suites)
		for _, suite := range c.Suites {
			for _, d := range functions(suite.Tools) {
				find(c, d, expected[d.Name])
			}
		}
	}
}

func functions(tools []*tool.Definition) []*tool.Definition {
	return slices.DeleteFunc(slices.Clone(tools), func(d *tool.Definition) bool { return !tool.IsFunction(d) })
}
