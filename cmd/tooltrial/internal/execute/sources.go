// Package execute carries out the commands. Each takes a workspace and returns a value, which the caller prints or
// gives to another command. What a user should know meanwhile goes to a [Say].
package execute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Say is told a line about what a command is doing.
type Say func(format string, args ...any)

// StoppedError says what ended a command that had begun to ask.
type StoppedError struct{ error }

// stopped returns nil for nil.
func stopped(err error) error {
	if err == nil {
		return nil
	}
	return StoppedError{err}
}

// Sources is what the command line says about a workspace.
type Sources struct {
	Suites, ToolFiles []string
	MCP               Servers
	// AppCommand is the user's own program, or its name in tooltrial.yaml.
	AppCommand string
	// Clients names MCP clients, each as NAME or NAME=MODEL.
	Clients  []string
	RunTools bool
	// Distractors names tool files that take the place of each suite's own distractors.
	Distractors []string
	// Variants holds NAME=FILE, and Retrieve the variants that only put the tools behind a search.
	Variants, Retrieve []string

	Models     settings.Flags
	Writer     string
	JudgeName  string
	Retrievers settings.RetrievalFlags
	// Access has the limits and the files. Its models and retrievers are found from the flags.
	workspace.Access
	// DryRun needs no key. With MayAskNothing, a missing key is left to the workspace's Unreachable.
	DryRun, MayAskNothing bool
}

// Open is Load and then Connect.
func (s *Sources) Open(ctx context.Context, say Say) (*workspace.Workspace, error) {
	w, err := s.Load(ctx, say)
	if err != nil {
		return nil, err
	}
	return w, s.Connect(w, say)
}

// Load lists the servers' tools, and reads the files. With an error, the workspace has what was read before it.
func (s *Sources) Load(ctx context.Context, say Say) (w *workspace.Workspace, err error) {
	w = &workspace.Workspace{Access: s.Access, Files: slices.Concat(s.MCP.Files, s.Replay, s.Answers, s.BatchIn)}
	variantsErr := s.readVariants(w)
	w.Tools, err = readTools(s.ToolFiles, w)
	if err == nil {
		w.Served, err = s.MCP.tools(ctx, say)
		w.Tools = append(w.Tools, w.Served...)
	}
	if err == nil {
		err = s.loadApp(ctx, w)
	}
	if err == nil && len(s.Suites) > 0 {
		err = s.readSuites(w, say)
	}
	return w, errors.Join(variantsErr, err)
}

func (s *Sources) readSuites(w *workspace.Workspace, say Say) error {
	all, err := load.Paths(s.Suites, &suites.Options{Tools: w.Served, App: w.App != nil && !w.App.ThroughClient})
	if err != nil {
		return err
	}
	distractors, err := readTools(s.Distractors, w)
	for _, suite := range all {
		warnOfEach(say, suite.Warnings())
		w.Files = append(w.Files, suite.File)
		w.Files = append(w.Files, suite.Files()...)
		if len(distractors) > 0 {
			suite = suite.WithDistractors(distractors)
		}
		w.Suites = append(w.Suites, suite)
	}
	return err
}

// readTools returns the definitions in tool files, suites, recordings and globs of them.
func readTools(patterns []string, w *workspace.Workspace) (tools []*tool.Definition, _ error) {
	for _, path := range load.ToolFiles(patterns) {
		read := load.Tools
		if recording.Is(path) {
			read = recording.Offered
		}
		found, err := read(path)
		if err != nil {
			return nil, err
		}
		tools = append(tools, found...)
		w.Files = append(w.Files, path)
	}
	return tools, nil
}

// readVariants puts the tool files before the designs.
func (s *Sources) readVariants(w *workspace.Workspace) error {
	var designs []plan.Variant
	for _, pair := range s.Variants {
		name, path, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return fmt.Errorf("--variant %s: want NAME=FILE, with a tool file or a design", pair)
		}
		tools, design, err := load.Variant(path)
		if err != nil {
			return err
		}
		w.Files = append(w.Files, path)
		if design == nil {
			w.Variants = append(w.Variants, plan.Variant{Name: name, Tools: tools})
			continue
		}
		designs = append(designs, plan.Variant{Name: name, Design: design})
		w.Files = append(w.Files, design.Files()...)
	}
	for _, search := range s.Retrieve {
		design, err := suites.Retrieving(search)
		if err != nil {
			return fmt.Errorf("--retrieve: %w", err)
		}
		designs = append(designs, plan.Variant{Name: search, Design: design})
	}
	w.Variants = append(w.Variants, designs...)
	return nil
}
