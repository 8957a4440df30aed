package lint

import (
	"errors"
	"io"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Input is what is linted.
type Input struct {
	Sets   []Set
	Suites []*suites.Suite
	// Runs holds the paths of run files.
	Runs []string
	// Sights holds what MCP clients make of the definitions.
	Sights []*app.Sight
}

// Offered returns the definitions of all the sets, each name once.
func (in *Input) Offered() (tools []*tool.Definition) {
	seen := map[string]bool{}
	for _, set := range in.Sets {
		for _, d := range slices.Concat(set.Tools, set.Others) {
			if !seen[d.Name] {
				seen[d.Name] = true
				tools = append(tools, d)
			}
		}
	}
	return tools
}

// Set is the definitions of one file or server.
type Set struct {
	File string
	// Tools are offered together. Others belong to single cases of a suite.
	Tools, Others []*tool.Definition
}

// Read adds tool files, suites, designs and run files. A design that is named translates the suites; one that is only
// found in a folder is taken for a tool file, so that the suites beside it are linted as they are.
// served holds a server's tools, which the suites may expect.
func (in *Input) Read(patterns []string, served []*tool.Definition) error {
	var designs []design
	var problems []error
	for _, path := range load.ToolFiles(patterns) {
		if !slices.Contains(patterns, path) || !load.IsDesign(path) {
			problems = append(problems, in.read(path, served))
			continue
		}
		_, read, err := load.Variant(path)
		problems = append(problems, err)
		designs = append(designs, design{read, path})
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return in.apply(designs)
}

func (in *Input) read(path string, served []*tool.Definition) error {
	if isRun(path) {
		in.Runs = append(in.Runs, path)
		return nil
	}
	if recording.Is(path) {
		tools, err := recording.Offered(path)
		in.Sets = append(in.Sets, Set{File: path, Tools: tools})
		return err
	}
	if !load.IsSuite(path) {
		tools, err := load.Tools(path)
		in.Sets = append(in.Sets, Set{File: path, Tools: tools})
		return err
	}
	suite, err := load.File(path, &suites.Options{Tools: served, SkipToolChecks: true})
	if err == nil {
		in.AddSuite(suite)
	}
	return err
}

// AddSuite adds one that has been loaded.
func (in *Input) AddSuite(suite *suites.Suite) {
	in.Suites = append(in.Suites, suite)
	others := suite.AllTools()[len(suite.Tools):]
	in.Sets = append(in.Sets, Set{File: suite.File, Tools: suite.Tools, Others: others})
}

func isRun(path string) (found bool) {
	if document.HasExtension(path, ".yaml", ".yml") {
		return false
	}
	_ = runfile.Read(path, func(runfile.Line) error { // whatever is no run file is reported by the next reader
		found = true
		return io.EOF
	})
	return found
}
