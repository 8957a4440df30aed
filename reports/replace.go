package reports

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/tooltrial/tooltrial/internal/value/document"
)

// CheckFile refuses a path that a report cannot be written to: one with no format's extension,
// or one at which there is something other than an older report to lose.
func CheckFile(path string) error {
	format, err := formatOfFile(path)
	if err != nil {
		return err
	}
	if nothingToLose(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !regexp.MustCompile(format.signature).MatchReader(bufio.NewReader(document.Decoded(file))) {
		return fmt.Errorf("%s is not a report, and would be lost; choose another name", path)
	}
	return nil
}

func nothingToLose(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return !info.Mode().IsRegular() || info.Size() == 0
}
