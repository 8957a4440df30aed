package source

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/output"
)

var requestLine = regexp.MustCompile(`^\{"custom_id":"\w+","method":"POST",`)

func holdsRequests(path string) bool {
	start, _ := output.Older(path)
	return requestLine.MatchString(start)
}

// CheckBatchOut refuses a path for requests where it holds anything but an earlier batch of them.
func CheckBatchOut(path string) error {
	if _, exists := output.Older(path); exists && !holdsRequests(path) {
		return fmt.Errorf("%s is not a batch of requests that --batch-out wrote; choose another name", path)
	}
	return nil
}

// partPath returns the path of a batch's file, counted from 1.
func partPath(out string, number int) string {
	if number == 1 {
		return out
	}
	extension := filepath.Ext(out)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(out, extension), number, extension)
}

// clearRequests removes an earlier batch's files, so that no request in them is paid for again.
func clearRequests(out string) error {
	// Some of the first files may have been taken away.
	const alwaysTried = 9
	for number := 1; ; number++ {
		path := partPath(out, number)
		info, err := os.Lstat(path)
		switch {
		case err != nil && number >= alwaysTried:
			return nil
		case !holdsRequests(path):
			continue
		case info.Mode().IsRegular():
			err = os.Remove(path)
		default:
			err = os.Truncate(path, 0) // a link stays
		}
		if err != nil {
			return err
		}
	}
}

func createPart(out string, number int) (*os.File, error) {
	path := partPath(out, number)
	if err := CheckBatchOut(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
}
