package output

import (
	"io"
	"os"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
)

// isStream reports whether a path names a pipe, a device or the like, which has no content to lose.
func isStream(path string) bool {
	if strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Older returns the start of the text that writing a path would replace, and whether there is anything to lose.
func Older(path string) (start string, exists bool) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || isStream(path) {
		return "", false
	}
	file, err := os.Open(path)
	if err != nil {
		return "", true
	}
	defer file.Close()
	const enough = 4096
	text, err := io.ReadAll(io.LimitReader(document.Decoded(file), enough))
	start = strings.TrimSpace(string(text))
	return start, start != "" || err != nil || len(text) == enough
}
