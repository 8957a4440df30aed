package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites/load"
)

// ErrNoDefinitions is the refusal of a command that was given no tools.
var ErrNoDefinitions = errors.New("give a file, or --mcp, --mcp-config or --app")

// Tools writes definitions in one shape.
type Tools struct {
	Format string
	Strict bool
}

const mcpFormat = "mcp"

// ToolFormats returns the shapes in which definitions can be printed, the default first.
func ToolFormats() []string { return append(apis.Names(), mcpFormat) }

func shapeOf(format string) (func(*tool.Definition) []byte, error) {
	if api := apis.Named(format); api != nil {
		return api.EncodeTool, nil
	}
	if format == mcpFormat {
		return tool.MCP, nil
	}
	return nil, fmt.Errorf("--format takes one of %s here, not %q", strings.Join(ToolFormats(), ", "), format)
}

// Do returns the workspace's tools as a JSON list, and says what strict mode lost.
func (t Tools) Do(ctx context.Context, w *workspace.Workspace, say Say) ([]byte, error) {
	format := strings.ToLower(t.Format)
	shape, err := shapeOf(format)
	if err != nil {
		return nil, err
	}
	if len(w.Tools) == 0 {
		return nil, ErrNoDefinitions
	}
	if w.App != nil {
		if w.Tools, err = asClientGives(ctx, w, say); err != nil {
			return nil, err
		}
	}
	if hidden := tool.Hidden(w.Tools); hidden != "" {
		say("warning: %s", hidden)
	}
	if !t.Strict {
		return tool.List(w.Tools, tool.Instructing(shape)), nil
	}
	if tool.Instructions(w.Tools) != "" {
		say("left out the servers' instructions, which no provider takes in a tool")
	}
	mode := cmp.Or(apis.Named(format), apis.Common).Strictness
	if mode == nil {
		say("%s takes these schemas as they are; a request turns its strict mode on", t.Format)
		return tool.List(w.Tools, shape), nil
	}
	var strict []*tool.Definition
	for _, d := range w.Tools {
		strict = append(strict, makeStrict(say, mode, d))
	}
	return tool.List(strict, shape), nil
}

func asClientGives(ctx context.Context, w *workspace.Workspace, say Say) (tools []*tool.Definition, _ error) {
	if len(w.App.Clients) > 1 {
		return nil, errors.New("give one --client and one --model here; lint compares several")
	}
	w.App.Dry = true
	sights, err := w.Inspect(ctx, w.Tools)
	if err != nil {
		return nil, err
	}
	sight := sights[0]
	if sight.Scripts {
		return nil, fmt.Errorf("%s gives %s the tools as code, and not as definitions; leave out the model",
			sight.Client,
			sight.Model)
	}
	say("as %s %s gives them to %s", sight.Client, sight.Version, sight.Model)
	for _, seen := range sight.Tools {
		if seen.Given == nil {
			say("warning: %s never reached the model", seen.Written.Name)
		} else {
			tools = append(tools, seen.Given)
		}
	}
	return tools, nil
}

func makeStrict(say Say, mode *rules.Strictness, d *tool.Definition) *tool.Definition {
	result, dropped, left := mode.Apply(d)
	for _, breach := range dropped {
		say("%s %s: changed: %s", d.Name, breach.Path, breach.Message)
	}
	for _, breach := range left {
		say("%s %s: could not be made strict: %s", d.Name, breach.Path, breach.Message)
	}
	return result
}

// Lint checks definitions.
type Lint struct {
	lint.Options
	// Paths may also name suites, designs and run files.
	Paths []string
}

// Do checks the files, and what the servers list or the program sends.
func (l Lint) Do(ctx context.Context, s *Sources, say Say) (*lint.Result, error) {
	var input lint.Input
	if s.AppCommand != "" {
		s.DryRun = true
		s.Suites = slices.DeleteFunc(slices.Clone(l.Paths), func(path string) bool { return !load.IsSuite(path) })
		l.Paths = slices.DeleteFunc(slices.Clone(l.Paths), load.IsSuite)
	}
	w, err := s.Load(ctx, say)
	if err != nil {
		return nil, err
	}
	if len(l.Paths)+len(w.Served)+len(w.Suites) == 0 {
		return nil, ErrNoDefinitions
	}
	if len(w.Suites) > 0 {
		if err := w.CaptureAll(ctx); err != nil {
			return nil, err
		}
		warnOfEach(say, w.AppWarnings())
	}
	for _, suite := range w.Suites {
		input.AddSuite(suite)
	}
	if err := input.Read(l.Paths, w.Served); err != nil {
		return nil, err
	}
	// A suite's set already holds the server's tools.
	if len(w.Served) > 0 && len(input.Suites) == 0 {
		input.Sets = append(input.Sets, lint.Set{File: tool.OriginOf(w.Served[0]).File, Tools: w.Served})
	}
	if len(s.Clients) > 0 {
		w.App.Dry = true
		if input.Sights, err = w.Inspect(ctx, input.Offered()); err != nil {
			return nil, err
		}
	}
	return lint.Check(&input, l.Options)
}
