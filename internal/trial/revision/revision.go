// Package revision makes the base side of a gate from the suites as git has them at a commit.
// It only reads: nothing from the commit is run, and the working tree stays as it is.
package revision

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/examples"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Options say what a run was given besides its suites.
type Options struct {
	// Distractors names the tool files that take the place of the suites' own distractors.
	Distractors []string
	// Live is set where servers list today's tools.
	Live bool
}

// Read returns the commit that ref names, and each of today's suites as it was there.
// An error says how to mend what is missing.
func Read(ctx context.Context, ref string, today []*suites.Suite, options Options) (string, []*suites.Suite, error) {
	isExample := func(s *suites.Suite) bool { return strings.HasPrefix(s.File, examples.Prefix) }
	if i := slices.IndexFunc(today, isExample); i >= 0 {
		return "", nil, fmt.Errorf("%s is built in, and so in no commit; try an edit on it with --variant",
			today[i].File)
	}
	clone, err := findRepository(ctx, filepath.Dir(today[0].File))
	if err != nil {
		return "", nil, err
	}
	commit, err := clone.commit(ctx, ref)
	if err != nil {
		return "", nil, clone.missing(ctx, ref)
	}
	files, err := newCheckout(ctx, clone, commit)
	if err != nil {
		return "", nil, err
	}
	then, err := reader{files, ref, options}.readAll(ctx, today)
	return commit, then, errors.Join(err, files.close())
}

type reader struct {
	*checkout
	ref string
	Options
}

func (r reader) readAll(ctx context.Context, today []*suites.Suite) ([]*suites.Suite, error) {
	distractors, err := r.readDistractors(ctx)
	if err != nil {
		return nil, err
	}
	var all []*suites.Suite
	for _, suite := range today {
		then, err := r.readSuite(ctx, suite)
		if err != nil {
			return nil, err
		}
		if len(distractors) > 0 {
			then = then.WithDistractors(distractors)
		}
		all = append(all, then)
	}
	return all, nil
}

func (r reader) readDistractors(ctx context.Context) ([]*suites.Tool, error) {
	var all []*suites.Tool
	for _, file := range r.Distractors {
		if file != "builtin" && !strings.HasPrefix(file, examples.Prefix) {
			name, err := r.require(ctx, file)
			if err != nil {
				return nil, err
			}
			file = r.pathOf(name)
		}
		tools, err := load.Tools(file)
		if err != nil {
			return nil, r.asInGit(err)
		}
		all = append(all, tools...)
	}
	return all, nil
}

// require fetches a file that the commit must have, with those that it refers to.
func (r reader) require(ctx context.Context, file string) (name string, err error) {
	name, inside := r.nameOf(file)
	if !inside {
		return "", outside(file)
	}
	if err := r.fetchSuite(ctx, name); err != nil {
		return "", err
	}
	if !r.has(name) {
		return "", r.lacks([]string{file})
	}
	return name, nil
}

func (r reader) readSuite(ctx context.Context, today *suites.Suite) (*suites.Suite, error) {
	name, err := r.require(ctx, today.File)
	if err != nil {
		return nil, err
	}
	var lacking []string
	for _, file := range today.Files() {
		name, _ := r.nameOf(file)
		if err := r.fetch(ctx, name); err != nil {
			return nil, err
		}
		if !r.has(name) && !strings.ContainsAny(name, "*?") {
			lacking = append(lacking, file)
		}
	}
	then, err := load.File(r.pathOf(name), nil)
	switch {
	case err != nil && len(lacking) > 0:
		return nil, r.lacks(lacking)
	case r.Live && (err != nil || len(then.AllTools()) == 0):
		const advice = "the base side is the tool file that %s names at %s, and it lacks the servers' tools. " +
			"Commit them there, with `tools: tools.json` in the suite:\n  tooltrial tools --mcp … > tools.json"
		return nil, errors.Join(r.asInGit(err), fmt.Errorf(advice, today.File, r.ref))
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read as it is there:\n%w", today.File, r.asInGit(err))
	}
	for _, file := range then.Files() {
		if !strings.HasPrefix(file, r.root.Name()) {
			return nil, outside(file)
		}
	}
	return then, nil
}

func outside(file string) error {
	return fmt.Errorf("%s is outside the clone or has an absolute path, so both sides would get today's. "+
		"Commit it, and give its path from the suite", file)
}

func (r reader) lacks(files []string) error {
	if i := slices.IndexFunc(files, r.isOutside); i >= 0 {
		return outside(files[i])
	}
	add := shellquote.Join(append([]string{"git", "add", "-f", "--"}, files...)...)
	return fmt.Errorf("%s lacks %s, so there is no base side. Commit that there first, "+
		"and gate with --min-pass until then:\n  %s && git commit", r.ref, phrase.Some(files, 5), add)
}

func (r reader) isOutside(file string) bool {
	_, inside := r.nameOf(file)
	return !inside
}

// asInGit spells the places in an error as git does, and not by the temporary folder. err may be nil.
func (r reader) asInGit(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), r.root.Name()+string(filepath.Separator), r.ref+":"))
}

// Lines describes the base side for a run file. Its files were temporary, so no place in them is kept.
func Lines(base *plan.Plan) (tools []*runfile.Tool, cases []*runfile.Case) {
	tools = base.ToolLines()
	for _, line := range tools {
		line.File = ""
		line.Line = 0
	}
	for line := range base.CaseLines() {
		line.File = ""
		line.Line = 0
		cases = append(cases, line)
	}
	return tools, cases
}
