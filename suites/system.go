package suites

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

const maxPromptBytes = 1 << 20

// promptExtensions leave out the files in which programs keep settings and keys.
var promptExtensions = []string{".md", ".markdown", ".txt", ".prompt", ".tmpl", ".j2", ".jinja"}

// readSystem returns a system prompt, which is text or {file: path}. Each is read once, however many cases have it.
func (p *parser) readSystem(v *jsonx.Value) string {
	if v == nil {
		return ""
	}
	if _, read := p.systems[v]; !read {
		p.systems[v] = p.withToday(p.systemText(v), v.Position)
	}
	return p.systems[v]
}

// instructed returns a system prompt with the instructions that come with some tools.
func (s *Suite) instructed(system string, tools []*Tool) string {
	instructions := tool.Instructions(tools)
	if s.uninstructed || instructions == "" {
		return system
	}
	return strings.TrimLeft(system+"\n\n"+instructions, "\n")
}

// SystemWith returns a case's system prompt where these tools replace their namesakes, and may bring other
// instructions.
func (s *Suite) SystemWith(c *Case, replacements []*Tool) string {
	if tool.Instructions(replacements) == "" {
		return c.System
	}
	return s.instructed(c.ownSystem, slices.Concat(replacements, c.Tools))
}

func (p *parser) systemText(v *jsonx.Value) string {
	if !v.Is(jsonx.Object) {
		return p.report.Text(v, "system")
	}
	p.report.Mapping(v, "system", "file")
	file := v.Get("file")
	if file.Str() == "" {
		p.report(v.Position, "system must be text, or {file: PATH}")
		return ""
	}
	text, err := p.readPrompt(file.Text)
	if err != nil {
		p.report(file.Position, "cannot send %q: %v", file.Text, err)
	}
	return text
}

func (p *parser) readPrompt(written string) (string, error) {
	path, err := p.sendable(written, maxPromptBytes)
	if err != nil {
		return "", err
	}
	if !document.HasExtension(path, promptExtensions...) {
		return "", fmt.Errorf("the name of a prompt's file ends in one of %s", strings.Join(promptExtensions, " "))
	}
	content, err := document.ReadText(path, maxPromptBytes)
	if err != nil {
		return "", err
	}
	// A checkout on Windows must send the same bytes, or no recording would replay there.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("the file is empty")
	case strings.Contains(text, "\x00"):
		return "", errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	return text, nil
}
