package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/suites"
)

// Init writes a starter suite, or adds to one.
type Init struct {
	Definitions
	Models settings.Flags
	Trials harness.Options
	Out    string
	// Cases is zero where no number is given.
	Cases          int
	Append, DryRun bool
	// ServerWords holds the flags for MCP servers as they may be shown, which a run of the suite needs again.
	ServerWords []string
}

// Do writes the suite, once it is known to load.
func (n *Init) Do(ctx context.Context, console Console) error {
	if n.Cases > drafting.MaxCases {
		return fmt.Errorf("--cases takes up to %d at once; --append adds more", drafting.MaxCases)
	}
	_, exists := output.Older(n.Out)
	adds := n.Append && exists
	if !adds {
		if err := output.Fresh("add to it with --append, or choose another name with --out", n.Out); err != nil {
			return err
		}
	}
	if err := output.Guard([]string{n.Out}, nil); err != nil {
		return err
	}
	if !adds && !n.given() {
		return n.writeExample(console)
	}
	suite, err := n.open(ctx, console, adds)
	if err != nil {
		return err
	}
	if n.drafts() {
		return n.draft(ctx, console, suite)
	}
	if !n.DryRun {
		return n.write(console, suite, starter.Content{})
	}
	_, added, err := suite.Text(starter.Content{})
	if err == nil {
		n.sayWouldWrite(console, added)
	}
	return err
}

func (n *Init) drafts() bool {
	return len(n.Models.Names) > 0 || n.Cases > 0 || n.Trials.Record != "" || len(n.Trials.Replay) > 0
}

func (n *Init) writeExample(console Console) error {
	if n.drafts() {
		return errors.New("--model drafts cases for your tools: give a tool file, or --mcp")
	}
	suite, err := suites.Parse(n.Out, starter.Example, nil)
	if err != nil {
		return errors.Join(errors.New("the starter suite is YAML; choose another name with --out"), err)
	}
	if n.DryRun {
		n.sayWouldWrite(console, len(suite.Cases))
		return nil
	}
	if err := output.WriteBytes(n.Out, starter.Example); err != nil {
		return err
	}
	n.sayWritten(console, len(suite.Cases))
	return nil
}

func (n *Init) open(ctx context.Context, console Console, adds bool) (*starter.Suite, error) {
	tools, err := n.read(ctx, console)
	if err != nil {
		return nil, err
	}
	if adds {
		return starter.Open(n.Out, tools)
	}
	return &starter.Suite{Path: n.Out, Tools: tools}, nil
}

func (n *Init) write(console Console, suite *starter.Suite, content starter.Content) error {
	added, err := suite.Write(content)
	switch {
	case err != nil:
		return err
	case !suite.Exists():
		n.sayWritten(console, added)
	case added == 0:
		console.Say("added nothing to %s, which has a case for each tool; --cases drafts more", n.Out)
	default:
		console.Say("added %s to %s", phrase.Count(added, "case"), n.Out)
	}
	return nil
}

func (n *Init) sayWritten(console Console, cases int) {
	words := slices.Concat([]string{"tooltrial", "run", n.Out}, n.ServerWords, []string{"--model", "mock"})
	try := shellquote.Join(append(words, "--min-pass", "0")...)
	console.Say("wrote %s, with %s. Try it with no key:\n  %s", n.Out, phrase.Count(cases, "case"), try)
}

func (n *Init) sayWouldWrite(console Console, cases int) {
	console.Say("Dry run: this would write %s to %s, and ask no model.", phrase.Count(cases, "case"), n.Out)
}
