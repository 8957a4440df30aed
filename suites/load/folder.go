package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/suites"
)

// listing is what a path stands for.
type listing struct {
	suites []string
	// others are the files that are not taken for suites.
	others []string
	// entered holds the folders seen, by their real paths, since links can form a loop.
	entered map[string]bool
}

func expand(path string) (listing, error) {
	roots := []string{path}
	info, err := os.Stat(path)
	if err != nil && strings.ContainsAny(path, "*?[") {
		roots, _ = filepath.Glob(path)
	} else if err != nil || !info.IsDir() {
		return listing{suites: roots}, nil
	}
	found := listing{entered: map[string]bool{}}
	for _, root := range roots {
		if err := found.add(root); err != nil {
			return listing{}, err
		}
	}
	if len(found.suites) == 0 {
		return listing{}, fmt.Errorf("%s: no suite found", path)
	}
	return found, nil
}

func (l *listing) add(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil && hasSuiteExtension(path):
		return err // a link that leads nowhere
	case err != nil:
	case info.IsDir():
		return l.addFolder(path)
	case !info.Mode().IsRegular():
	case IsSuite(path):
		l.suites = append(l.suites, path)
	default:
		l.others = append(l.others, path)
	}
	return nil
}

func (l *listing) addFolder(folder string) error {
	target, err := filepath.EvalSymlinks(absolute(folder))
	if err != nil || l.entered[target] {
		return err
	}
	l.entered[target] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		hidden := name[0] == '.' && !entry.Type().IsRegular()
		if hidden || name == "node_modules" {
			continue
		}
		if err := l.add(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // fails only with no working directory
	return whole
}

// passedOver words a warning about the files that no suite uses and that might have been meant as one, or is "".
func passedOver(files []string, all []*suites.Suite) string {
	used := map[string]bool{}
	for _, suite := range all {
		for _, file := range slices.Concat(suite.Files(), []string{suite.File}) {
			used[absolute(file)] = true
		}
	}
	var doubtful []string
	for _, file := range files {
		if !used[absolute(file)] && isDoubtful(file) {
			doubtful = append(doubtful, file)
		}
		used[absolute(file)] = true
	}
	if len(doubtful) == 0 {
		return ""
	}
	return fmt.Sprintf("passed over %s: %s; a suite is a .yaml, .yml or .json file with cases",
		phrase.Count(len(doubtful), "file"), phrase.Some(doubtful, 10))
}
