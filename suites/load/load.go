// Package load finds and reads suite files.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/examples"
	"github.com/tooltrial/tooltrial/suites/internal/bfcl"
)

// examplePrefix marks the name of a suite that ships inside the binary, as in example:shop.
const examplePrefix = "example:"

// File reads one suite. options may be nil.
func File(path string, options *suites.Options) (*suites.Suite, error) {
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	return suites.Parse(path, text, options)
}

func read(path string) ([]byte, error) {
	name, isExample := strings.CutPrefix(path, examplePrefix)
	if !isExample {
		return document.ReadText(path, document.MaxBytes)
	}
	text, err := fs.ReadFile(examples.Files(), name+".yaml")
	if err != nil {
		names, _ := fs.Glob(examples.Files(), "*.yaml")
		return nil, fmt.Errorf("no example is named %q; there are %s", name, strings.ReplaceAll(strings.Join(names, ", "), ".yaml", ""))
	}
	return text, nil
}

// Paths reads suite files. A folder, with those below it, or a glob stands for
// the suites in it. The error lists every mistake in every file. options may be nil.
func Paths(paths []string, options *suites.Options) ([]*suites.Suite, error) {
	var all []*suites.Suite
	var problems []error
	seen, named := map[string]bool{}, map[string]string{}
	for _, path := range paths {
		files, err := expand(path)
		problems = append(problems, err)
		for _, file := range files {
			absolute, _ := filepath.Abs(file)
			if seen[absolute] {
				continue
			}
			seen[absolute] = true
			suite, err := File(file, options)
			if err == nil && named[suite.Name] != "" {
				err = fmt.Errorf("%s: %s is also named %q; give one of them another name", file, named[suite.Name], suite.Name)
			}
			if err != nil {
				problems = append(problems, err)
				continue
			}
			named[suite.Name], all = file, append(all, suite)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return all, nil
}

func expand(path string) ([]string, error) {
	roots := []string{path}
	info, err := os.Stat(path)
	if err != nil && strings.ContainsAny(path, "*?[") {
		roots, _ = filepath.Glob(path)
	} else if err != nil || !info.IsDir() {
		return roots, nil
	}
	var files []string
	for _, root := range roots {
		err := filepath.WalkDir(root+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			switch below := filepath.Clean(file) != filepath.Clean(root); {
			case err != nil && !below:
				file = root // a file that the glob matched
			case err != nil:
				return err
			case entry.IsDir() && below && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return filepath.SkipDir
			case entry.IsDir():
				return nil
			}
			if IsSuite(file) {
				files = append(files, file)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no suite found", path)
	}
	return files, nil
}

// Tools returns the definitions in a tool file or, for a suite, its own tools.
func Tools(path string) ([]*suites.Tool, error) {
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

var mentionsCases = regexp.MustCompile(`(?mi)^cases?\s*:|"cases"\s*:|\x00`)

// IsSuite reports whether a file is meant as a suite, rather than as a tool file or something else.
// A suite with mistakes counts, so that it is reported and never passed over.
func IsSuite(path string) bool {
	if strings.HasPrefix(path, examplePrefix) {
		return true
	}
	if !document.HasExtension(path, ".yaml", ".yml", ".json") {
		return false
	}
	text, err := read(path)
	if err != nil || bfcl.Recognize(text) {
		return !errors.Is(err, fs.ErrNotExist)
	}
	root, _ := document.Parse(path, text)
	if root == nil {
		return mentionsCases.Match(text)
	}
	return holdsCases(root) || root.Get("cells") == nil && slices.ContainsFunc(root.Fields(), func(member jsonx.Member) bool {
		return strings.EqualFold(member.Key, "cases") || strings.EqualFold(member.Key, "case") || holdsCases(member.Value)
	})
}

func holdsCases(list *jsonx.Value) bool {
	return slices.ContainsFunc(list.Items, func(item *jsonx.Value) bool { return item.First("expect", "Expect", "expect_any") != nil })
}
