package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Write replaces a file with what fill writes, in one step: after a failure it is as it was.
func Write(path string, fill func(io.Writer) error) error {
	if isStream(path) {
		stream, err := create(path)
		if err != nil {
			return err
		}
		return errors.Join(fillMasked(stream, fill), stream.Close())
	}
	next := Beside(Resolved(path), "."+strconv.Itoa(os.Getpid()))
	file, err := create(next)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(next)
	if err := errors.Join(fillMasked(file, fill), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("%s is left as it was: %w", path, err)
	}
	return Replace(path, next)
}

func fillMasked(file *os.File, fill func(io.Writer) error) error {
	masked := withhold.NewWriter(file)
	return errors.Join(fill(masked), masked.Flush())
}

// WriteBytes is Write for a text.
func WriteBytes(path string, text []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// Replace puts the file next, which is in the same folder, in the place of another. That one's permissions stay.
func Replace(path, next string) error {
	path = Resolved(path)
	if info, err := os.Stat(path); err == nil {
		if err := os.Chmod(next, info.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(next, path)
}

// Resolved returns the file that a link leads to, or else the path itself.
func Resolved(path string) string {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return target
}
