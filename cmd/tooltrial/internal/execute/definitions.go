package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/mcp"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// Definitions names where a command's tools come from.
type Definitions struct {
	Paths []string
	MCP   Servers
}

var errNoDefinitions = errors.New("give a file, or --mcp or --mcp-config")

func (d *Definitions) given() bool { return len(d.Paths) > 0 || d.MCP.given() }

func (d *Definitions) read(ctx context.Context, console Console) ([]*tool.Definition, error) {
	tools, _, err := readTools(d.Paths)
	if err != nil {
		return nil, err
	}
	served, err := d.MCP.Tools(ctx, console)
	return append(tools, served...), err
}

// Tools prints definitions.
type Tools struct {
	Definitions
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

// Do prints the definitions, and says on standard error what strict mode lost.
func (t *Tools) Do(ctx context.Context, console Console) error {
	shape, err := shapeOf(strings.ToLower(t.Format))
	if err != nil {
		return err
	}
	if !t.given() {
		return errNoDefinitions
	}
	tools, err := t.read(ctx, console)
	if err != nil {
		return err
	}
	mode := cmp.Or(apis.Named(strings.ToLower(t.Format)), apis.Common).Strictness
	if t.Strict && mode == nil {
		console.Say("%s takes these schemas as they are; a request turns its strict mode on", t.Format)
	}
	for i := 0; t.Strict && mode != nil && i < len(tools); i++ {
		tools[i] = makeStrict(console, mode, tools[i])
	}
	if hidden := tool.Hidden(tools); hidden != "" {
		console.Say("warning: %s", hidden)
	}
	if !t.Strict {
		shape = tool.Instructing(shape)
	} else if tool.Instructions(tools) != "" {
		console.Say("left out the servers' instructions, which no provider takes in a tool")
	}
	_, err = console.Out.Write(tool.List(tools, shape))
	return err
}

func makeStrict(console Console, mode *rules.Strictness, d *tool.Definition) *tool.Definition {
	result, dropped, left := mode.Apply(d)
	for _, breach := range dropped {
		console.Say("%s %s: changed: %s", d.Name, breach.Path, breach.Message)
	}
	for _, breach := range left {
		console.Say("%s %s: could not be made strict: %s", d.Name, breach.Path, breach.Message)
	}
	return result
}

// Lint checks definitions.
type Lint struct {
	Definitions
	lint.Options
	Format, FailOn string
	Verbose        bool
}

// Do prints the findings.
func (l *Lint) Do(ctx context.Context, console Console) error {
	write, err := lint.Writer(l.Format, l.Verbose)
	if err != nil {
		return err
	}
	if !l.given() {
		return errNoDefinitions
	}
	served, err := l.MCP.Tools(ctx, console)
	if err != nil {
		return err
	}
	var input lint.Input
	if err := input.Read(l.Paths, served); err != nil {
		return err
	}
	// A suite's set already holds the server's tools.
	if len(served) > 0 && len(input.Suites) == 0 {
		input.Sets = append(input.Sets, lint.Set{File: mcp.Origin, Tools: served})
	}
	result, err := lint.Check(&input, l.Options)
	if err != nil {
		return err
	}
	fails, err := result.Fails(l.FailOn)
	if err == nil {
		err = write(result, console.Out)
	}
	if err == nil && fails {
		return GateFailed
	}
	return err
}
