package revision

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
)

// checkout is a temporary folder that gets those files of a commit which the suites refer to, and no others.
type checkout struct {
	repository
	files   map[string]entry
	root    *os.Root
	fetched map[string]bool
}

func newCheckout(ctx context.Context, r repository, commit string) (*checkout, error) {
	files, err := r.files(ctx, commit)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "tooltrial-against-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	return &checkout{repository: r, files: files, root: root, fetched: map[string]bool{}}, err
}

func (c *checkout) close() error { return errors.Join(c.root.Close(), os.RemoveAll(c.root.Name())) }

// nameOf returns the path that git knows a file of the working tree by. It is false for one outside the clone.
func (c *checkout) nameOf(file string) (name string, inside bool) {
	folder, _ := filepath.Abs(filepath.Dir(file)) // fails only with no working directory
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	relative, err := filepath.Rel(c.top, filepath.Join(folder, filepath.Base(file)))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (c *checkout) pathOf(name string) string {
	return filepath.Join(c.root.Name(), filepath.FromSlash(name))
}

func (c *checkout) has(name string) bool {
	_, err := c.root.Stat(name)
	return err == nil
}

// fetch writes a file, and each link on the way to it. It does nothing for a name that the commit lacks.
func (c *checkout) fetch(ctx context.Context, name string) error {
	const mostLinks = 40
	for range mostLinks {
		first, rest := c.firstEntry(name)
		if first == "" {
			return nil
		}
		if err := c.root.MkdirAll(path.Dir(first), 0o700); err != nil {
			return err
		}
		if !c.files[first].link {
			return c.writeFile(ctx, first)
		}
		target, err := c.text(ctx, "cat-file", "blob", c.files[first].object)
		name = path.Join(path.Dir(first), target, rest)
		// A link that leaves the clone would lead to today's file.
		if err != nil || path.IsAbs(target) || !filepath.IsLocal(name) {
			return err
		}
		if err := c.root.Symlink(target, first); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// firstEntry returns the file or the link with which a path begins, if there is one, and what follows it.
func (c *checkout) firstEntry(name string) (first, rest string) {
	for first = name; first != "." && first != "/"; first = path.Dir(first) {
		if _, found := c.files[first]; found {
			return first, name[len(first):]
		}
	}
	return "", ""
}

func (c *checkout) writeFile(ctx context.Context, name string) error {
	if c.fetched[name] {
		return nil
	}
	c.fetched[name] = true
	file, err := c.root.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(c.run(ctx, file, "cat-file", "blob", c.files[name].object), file.Close())
}

// fetchSuite fetches a suite, and each file that one of its texts names, whatever key that stands under.
func (c *checkout) fetchSuite(ctx context.Context, name string) error {
	err := c.fetch(ctx, name)
	suite, _ := document.Read(c.pathOf(name)) // loading it reports what is wrong
	if err != nil || suite == nil {
		return err
	}
	suite.MapStrings(func(text string) string {
		for _, named := range c.matching(path.Join(path.Dir(name), strings.ReplaceAll(text, `\`, "/"))) {
			err = errors.Join(err, c.fetch(ctx, named))
		}
		return text
	})
	return err
}

// matching returns the files that a glob of tool files stands for, or else the name itself.
func (c *checkout) matching(pattern string) []string {
	names := []string{pattern}
	if !strings.Contains(pattern, "*") && !(strings.Contains(pattern, "?") && isToolFile(pattern)) {
		return names
	}
	for name := range c.files {
		if matches, _ := path.Match(pattern, name); matches {
			names = append(names, name)
		}
	}
	return names
}

func isToolFile(name string) bool { return document.HasExtension(name, ".json", ".yaml", ".yml") }
