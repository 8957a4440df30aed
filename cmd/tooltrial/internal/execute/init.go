package execute

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Init writes a starter suite.
type Init struct {
	Definitions
	Models settings.Flags
	Trials harness.Options
	Out    string
}

// Do writes the suite, once it is known to load.
func (n *Init) Do(ctx context.Context, console Console) error {
	taken := output.Fresh("choose another name with --out", n.Out)
	if err := errors.Join(taken, output.Guard([]string{n.Out}, nil)); err != nil {
		return err
	}
	text, err := n.draft(ctx, console)
	if err != nil {
		return err
	}
	suite, err := suites.Parse(n.Out, text, nil)
	if err != nil {
		return errors.Join(errors.New("these tools make no suite that would run, so none was written"), err)
	}
	if err := output.WriteBytes(n.Out, text); err != nil {
		return err
	}
	try := shellquote.Join("tooltrial", "run", n.Out, "--model", "mock")
	console.Say("wrote %s, with %s. Try it with no key:\n  %s", n.Out, phrase.Count(len(suite.Cases), "case"), try)
	return nil
}

func (n *Init) draft(ctx context.Context, console Console) ([]byte, error) {
	drafting := len(n.Models.Names) > 0
	if !n.given() && drafting {
		return nil, errors.New("--model drafts cases for your tools: give a tool file, or --mcp")
	}
	if !n.given() {
		return starter.Example, nil
	}
	tools, err := n.read(ctx, console)
	if err != nil {
		return nil, err
	}
	suite := starter.Suite{Tools: tools, ToolFile: n.toolFile(tools), Say: console.Say}
	if !drafting {
		return suite.YAML()
	}
	if _, err := resolveModels(console, n.Models, settings.Asking, &n.Trials); err != nil {
		return nil, err
	}
	suite.Writer, err = harness.NewExperiment("init", 1, &n.Trials)
	if err != nil {
		return nil, err
	}
	if err := suite.Writer.Start(ctx); err != nil {
		return nil, err
	}
	text, err := suite.YAML()
	return text, stopped(console, errors.Join(err, suite.Writer.Close()))
}

// toolFile returns the path from the suite to the one tool file that holds all the tools, if there is one.
func (n *Init) toolFile(tools []*tool.Definition) string {
	if n.MCP.given() || len(tools) == 0 {
		return ""
	}
	if tool.OriginOf(tools[0]).File != n.Paths[0] || load.IsSuite(n.Paths[0]) {
		return ""
	}
	from, _ := filepath.Abs(filepath.Dir(n.Out))
	to, _ := filepath.Abs(n.Paths[0])
	path, _ := filepath.Rel(from, to) // with no such path, the tools go inline
	return filepath.ToSlash(path)
}
