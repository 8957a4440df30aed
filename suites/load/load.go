// Package load finds and reads suite files. It assumes that a folder may hold other files too, and says which it
// passed over.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/examples"
)

// File reads one suite. options may be nil.
func File(path string, options *suites.Options) (*suites.Suite, error) {
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	suite, err := suites.Parse(path, text, options)
	if err != nil {
		return nil, cmp.Or(notASuite(path, text), err)
	}
	return suite, nil
}

func read(path string) ([]byte, error) {
	name, isExample := strings.CutPrefix(path, examples.Prefix)
	if !isExample {
		return document.ReadText(path, document.MaxBytes)
	}
	if text, err := fs.ReadFile(examples.Designs(), "designs/"+name+".yaml"); err == nil {
		return text, nil
	}
	text, err := fs.ReadFile(examples.Files(), name+".yaml")
	if err != nil {
		names, _ := fs.Glob(examples.Files(), "*.yaml")
		known := strings.ReplaceAll(strings.Join(names, ", "), ".yaml", "")
		return nil, fmt.Errorf("no example is named %q; there are %s", name, known)
	}
	return text, nil
}

// Paths reads suite files. A folder, with those below it, or a glob stands for
// the suites in it. The error lists every mistake in every file, and a warning
// on the first suite names the files that were passed over. options may be nil.
func Paths(paths []string, options *suites.Options) ([]*suites.Suite, error) {
	var all []*suites.Suite
	var problems []error
	var others []string
	seen := map[string]bool{}
	named := map[string]string{}
	for _, path := range paths {
		found, err := expand(path)
		problems = append(problems, err)
		others = append(others, found.others...)
		for _, file := range found.suites {
			if seen[absolute(file)] {
				continue
			}
			seen[absolute(file)] = true
			suite, err := File(file, options)
			if err == nil && named[suite.Name] != "" {
				err = fmt.Errorf("%s: %s is also named %q; give one of them another name",
					file, named[suite.Name], suite.Name)
			}
			if err != nil {
				problems = append(problems, err)
				continue
			}
			named[suite.Name] = file
			all = append(all, suite)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	if warning := passedOver(others, all); warning != "" {
		all[0] = all[0].WithWarning(warning)
	}
	return all, nil
}

// Tools returns the definitions in a tool file or, for a suite, its own tools, and for a design, those that it adds.
func Tools(path string) ([]*suites.Tool, error) {
	if IsDesign(path) {
		_, design, err := Variant(path)
		if err != nil {
			return nil, err
		}
		return design.Added(), nil
	}
	if !IsSuite(path) {
		return suites.ReadTools(path)
	}
	suite, err := File(path, &suites.Options{SkipToolChecks: true})
	if err != nil {
		return nil, err
	}
	return suite.AllTools(), nil
}

// ToolFiles replaces each glob by the files that it matches, and each folder by the JSON and YAML files in it.
func ToolFiles(patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		var matches []string
		if entries, err := os.ReadDir(pattern); err == nil {
			for _, entry := range entries {
				if document.HasExtension(entry.Name(), ".json", ".yaml", ".yml") && entry.Name() != "tooltrial.yaml" {
					matches = append(matches, filepath.Join(pattern, entry.Name()))
				}
			}
		} else if _, err := os.Stat(pattern); err != nil {
			matches, _ = filepath.Glob(pattern)
		}
		if len(matches) == 0 {
			matches = []string{pattern}
		}
		files = append(files, matches...)
	}
	return files
}
