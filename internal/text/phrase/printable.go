package phrase

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// CI runners obey a line that starts with ::name, after any spaces, and ##[name or ##vso[name anywhere in one.
var (
	lineCommand   = lazy.Regexp(`(^|[\s\pZ])::(\S)`)
	inlineCommand = lazy.Regexp(`(?i)(##(?:vso|teamcity)?)\[`)
)

// Printable spells out every character that could steer a terminal or reorder what it shows,
// and puts a backslash into whatever a CI runner would take for a command.
func Printable(text string) string {
	text = withoutControls(text)
	if strings.Contains(text, "::") {
		text = lineCommand().ReplaceAllString(text, `$1\::$2`)
	}
	if strings.Contains(text, "##") {
		text = inlineCommand().ReplaceAllString(text, `$1\[`)
	}
	return text
}

func withoutControls(text string) string {
	steers := func(r rune) bool {
		return unicode.IsControl(r) || r > 0x600 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if steers(r) {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PrintableLines is Printable for text whose line breaks are meant.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}
