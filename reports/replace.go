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

// signatures tell a report, of this or an earlier release, from a user's own file with the same extension.
var signatures = map[Format]string{
	Text:     `(?m)^(PASS|FAIL|INCOMPLETE|MEASURED): `,
	JSON:     `^\s*\{\s*"(verdict|cells)"\s*:`,
	Markdown: `^### \S+ (PASS|FAIL|INCOMPLETE|MEASURED): `,
	JUnit:    `<testsuites?[\s>]`,
	HTML:     `<title>[^<]*tooltrial`,
	CSV:      `^suite,case,model,variant,tool_count,`,
}

// CheckFile refuses a path that a report cannot be written to: one with no format's extension,
// or one at which there is something other than an older report to lose.
func CheckFile(path string) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !regexp.MustCompile(signatures[format]).MatchReader(bufio.NewReader(document.Decoded(file))) {
		return fmt.Errorf("%s is not a report, and would be lost; choose another name", path)
	}
	return nil
}
