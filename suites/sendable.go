package suites

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/suites/examples"
)

// A suite may come from a stranger, and whatever it has us read for a prompt goes to a server.
// Every such file passes through sendable.

// sendable returns the real path of a file that the suite may have sent: a regular file of at most limit bytes, in
// or below the suite's folder, with no dot file or folder on the way. That holds before and after links are followed.
func (p *parser) sendable(written string, limit int64) (string, error) {
	if strings.HasPrefix(p.file, examples.Prefix) {
		return "", errors.New("an example has no folder to send files from")
	}
	folder, err := filepath.Abs(filepath.Dir(p.file))
	if err != nil {
		return "", err
	}
	path, err := filepath.Abs(p.resolve(written))
	if err != nil {
		return "", err
	}
	if err := checkBelow(folder, path); err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("there is no such file beside the suite")
	}
	realFolder, folderErr := filepath.EvalSymlinks(folder)
	if err := errors.Join(err, folderErr); err != nil {
		return "", err
	}
	if err := checkBelow(realFolder, target); err != nil {
		return "", fmt.Errorf("a link leads elsewhere, and %w", err)
	}
	return target, checkRegular(target, limit)
}

func checkBelow(folder, path string) error {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return errors.New("a suite can send only files in or below its own folder; copy the file there")
	}
	isHidden := func(name string) bool { return name != "." && strings.HasPrefix(name, ".") }
	if slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), isHidden) {
		return errors.New("a suite cannot send a file or from a folder whose name starts with a dot")
	}
	return nil
}

func checkRegular(path string, limit int64) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() > limit:
		return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return nil
}
