package output

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrBusy is the refusal of a second writer.
var ErrBusy = errors.New("is being written by another run; wait for it, or choose another file")

// Beside returns the path of a hidden file that serves the one at path.
func Beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

// Lock keeps other runs from writing a file until unlock is called, which may be done twice.
// It locks a file beside that one, which can then be replaced.
func Lock(path string) (unlock func() error, err error) {
	path = Resolved(path)
	for {
		lock := flock.New(Beside(path, ".lock"))
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		if !locked {
			return nil, fmt.Errorf("%s %w", path, ErrBusy)
		}
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Unlock())
		}
		if named, _ := os.Stat(lock.Path()); os.SameFile(held, named) {
			return func() error { return release(lock) }, nil
		}
		// The last holder removed the lock's file between our opening and locking it.
		_ = lock.Unlock()
	}
}

func release(lock *flock.Flock) error {
	if lock.Locked() {
		_ = os.Remove(lock.Path()) // Windows keeps it, which does no harm
	}
	return lock.Unlock()
}

// Claim locks the outputs that are, or will be, plain files. It refuses only one that another
// run is writing, and leaves it to [Guard] to refuse one that cannot be written or is given twice.
func Claim(paths ...string) (unlock func(), err error) {
	var held []func() error
	unlock = func() {
		for _, release := range held {
			_ = release() // the lock ends with the process in any case
		}
	}
	seen := map[string]bool{}
	for _, path := range paths {
		if path == "" || isStream(path) || seen[filepath.Clean(path)] {
			continue
		}
		seen[filepath.Clean(path)] = true
		release, err := Lock(path)
		if errors.Is(err, ErrBusy) {
			unlock()
			return nil, err
		}
		if err == nil {
			held = append(held, release)
		}
	}
	return unlock, nil
}
