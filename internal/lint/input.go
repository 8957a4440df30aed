package lint

import (
	"errors"
	"io"

	"github.com/tooltrial/tooltrial/harness/runfile"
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
}

// Set is the definitions of one file or server.
type Set struct {
	File string
	// Tools are offered together. Others belong to single cases of a suite.
	Tools, Others []*tool.Definition
}

// Read adds tool files, suites and run files. served holds a server's tools, which the suites may expect.
func (in *Input) Read(patterns []string, served []*tool.Definition) (err error) {
	for _, path := range load.ToolFiles(patterns) {
		err = errors.Join(err, in.read(path, served))
	}
	return err
}

func (in *Input) read(path string, served []*tool.Definition) error {
	if isRun(path) {
		in.Runs = append(in.Runs, path)
		return nil
	}
	if !load.IsSuite(path) {
		tools, err := load.Tools(path)
		in.Sets = append(in.Sets, Set{File: path, Tools: tools})
		return err
	}
	suite, err := load.File(path, &suites.Options{Tools: served, SkipToolChecks: true})
	if err == nil {
		in.Suites = append(in.Suites, suite)
		others := suite.AllTools()[len(suite.Tools):]
		in.Sets = append(in.Sets, Set{File: path, Tools: suite.Tools, Others: others})
	}
	return err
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
