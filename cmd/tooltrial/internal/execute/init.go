package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

// Init writes a starter suite, or adds to one.
type Init struct {
	// Spec's Drafts is zero where no number is given.
	runfile.Spec
	Out            string
	Append, DryRun bool
	// ByModel has a model write the cases.
	ByModel bool
	// ServerWords holds the flags for MCP servers as they may be shown, which a run of the suite needs again.
	ServerWords []string
}

// Started is what became of a starter suite.
type Started struct {
	// Forecasts is set by a dry run that would ask a model.
	Forecasts []runfile.Forecast
	// Incomplete is set where some drafts are missing.
	Incomplete bool
}

// Do writes a suite for the workspace's tools, once it is known to load.
func (n Init) Do(ctx context.Context, w *workspace.Workspace, say Say) (Started, error) {
	suite, err := n.open(w)
	switch {
	case err != nil:
		return Started{}, err
	case !suite.Exists() && len(w.Tools) == 0:
		return Started{}, n.writeExample(say)
	case n.ByModel:
		return n.draft(ctx, w, say, suite)
	case !n.DryRun:
		return Started{}, n.write(say, suite, starter.Content{})
	}
	_, added, err := suite.Text(starter.Content{})
	if err == nil {
		n.sayWouldWrite(say, added)
	}
	return Started{}, err
}

func (n Init) open(w *workspace.Workspace) (*starter.Suite, error) {
	if n.Drafts > drafting.MaxCases {
		return nil, fmt.Errorf("--cases takes up to %d at once; --append adds more", drafting.MaxCases)
	}
	_, exists := output.Older(n.Out)
	adds := n.Append && exists
	if !adds {
		if err := output.Fresh("add to it with --append, or choose another name with --out", n.Out); err != nil {
			return nil, err
		}
	}
	if err := output.Guard([]string{n.Out}, nil); err != nil {
		return nil, err
	}
	if adds {
		return starter.Open(n.Out, w.Tools)
	}
	return &starter.Suite{Path: n.Out, Tools: w.Tools}, nil
}

func (n Init) writeExample(say Say) error {
	if n.ByModel {
		return errors.New("--model drafts cases for your tools: give a tool file, or --mcp")
	}
	suite, err := suites.Parse(n.Out, starter.Example, nil)
	if err != nil {
		return errors.Join(errors.New("the starter suite is YAML; choose another name with --out"), err)
	}
	if n.DryRun {
		n.sayWouldWrite(say, len(suite.Cases))
		return nil
	}
	if err := output.WriteBytes(n.Out, starter.Example); err != nil {
		return err
	}
	n.sayWritten(say, len(suite.Cases))
	return nil
}

func (n Init) write(say Say, suite *starter.Suite, content starter.Content) error {
	added, err := suite.Write(content)
	switch {
	case err != nil:
		return err
	case !suite.Exists():
		n.sayWritten(say, added)
	case added == 0:
		say("added nothing to %s, which has a case for each tool; --cases drafts more", n.Out)
	default:
		say("added %s to %s", phrase.Count(added, "case"), n.Out)
	}
	return nil
}

func (n Init) sayWritten(say Say, cases int) {
	words := slices.Concat([]string{"tooltrial", "run", n.Out}, n.ServerWords, []string{"--model", "mock"})
	try := shellquote.Join(append(words, "--min-pass", "0")...)
	say("wrote %s, with %s. Try it with no key:\n  %s", n.Out, phrase.Count(cases, "case"), try)
}

func (n Init) sayWouldWrite(say Say, cases int) {
	say("Dry run: this would write %s to %s, and ask no model.", phrase.Count(cases, "case"), n.Out)
}
