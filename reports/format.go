package reports

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is a way to write a report.
type Format string

// The formats. GitHub is workflow commands, which annotate the lines of failing cases.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	JUnit    Format = "junit"
	HTML     Format = "html"
	CSV      Format = "csv"
	GitHub   Format = "github"
)

// formatEntry is all that the package knows of a format.
type formatEntry struct {
	name Format
	// extensions is empty for a format that is never a file. Messages name the first.
	extensions []string
	// signature is a pattern that tells a report, of any release, from a user's own file with the same extension.
	signature string
	// render may ignore the errors of its writes, which show when the writer is flushed.
	render func(*Report, *bufio.Writer) error
}

// formats is the one list of formats. A new one is a row here and a file of its own.
var formats = []formatEntry{
	{Text, []string{".txt"}, `(?m)^(PASS|FAIL|INCOMPLETE|MEASURED): `, (*Report).text},
	{JSON, []string{".json"}, `^\s*\{\s*"(verdict|cells)"\s*:`, (*Report).json},
	{Markdown, []string{".md", ".markdown"}, `^### \S+ (PASS|FAIL|INCOMPLETE|MEASURED): `, (*Report).markdown},
	{JUnit, []string{".xml"}, `<testsuites?[\s>]`, (*Report).junit},
	{HTML, []string{".html", ".htm"}, `<title>[^<]*tooltrial`, (*Report).html},
	{CSV, []string{".csv"}, `^suite,case,model,variant,tool_count,`, (*Report).csv},
	{GitHub, nil, "", (*Report).github},
}

// ParseFormat returns the format with this name.
func ParseFormat(name string) (Format, error) {
	entry, err := formatNamed(name)
	return entry.name, err
}

// FormatOf tells the format from a file's extension.
func FormatOf(path string) (Format, error) {
	entry, err := formatOfFile(path)
	return entry.name, err
}

func formatNamed(name string) (formatEntry, error) {
	wanted := Format(strings.ToLower(name))
	var known []string
	for _, entry := range formats {
		if entry.name == wanted {
			return entry, nil
		}
		known = append(known, string(entry.name))
	}
	return formatEntry{}, fmt.Errorf("unknown format %q; use %s", name, oneOf(known))
}

func formatOfFile(path string) (formatEntry, error) {
	extension := strings.ToLower(filepath.Ext(path))
	var known []string
	for _, entry := range formats {
		if slices.Contains(entry.extensions, extension) {
			return entry, nil
		}
		if len(entry.extensions) > 0 {
			known = append(known, entry.extensions[0])
		}
	}
	return formatEntry{}, fmt.Errorf("%s: a report's name must end in %s", path, oneOf(known))
}

func oneOf(choices []string) string {
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
