// Package output guards and writes the files that a command makes. It assumes that any path may be an
// input, a pipe, or a file that another run is writing.
package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Guard refuses an output that cannot be written, or that is also an input or
// another output. It leaves every file as it was. Empty paths are passed over.
func Guard(outputs, inputs []string) error {
	type file struct {
		fs.FileInfo
		role string
	}
	var taken []file
	for _, path := range inputs {
		if info, err := os.Stat(path); err == nil {
			taken = append(taken, file{info, "the input " + path})
		}
	}
	for _, path := range outputs {
		info, err := os.Stat(path)
		if path == "" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue // a pipe or a device loses nothing
		}
		if _, err := os.Lstat(path); err != nil {
			defer os.Remove(path) // the probe makes it, and it must stay until the other outputs are compared with it
		}
		info, err = probe(path)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
		}
		for _, other := range taken {
			if os.SameFile(info, other.FileInfo) {
				return fmt.Errorf("writing %s would overwrite %s; choose another name", path, other.role)
			}
		}
		taken = append(taken, file{info, "another output, " + path})
	}
	return nil
}

func probe(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// Fresh refuses the paths at which there is something to lose.
func Fresh(advice string, paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s already exists; %s", path, advice)
		}
	}
	return nil
}

// create opens for writing alone, as a named pipe needs.
func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
}
