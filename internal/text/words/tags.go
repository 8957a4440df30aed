package words

import (
	"strings"
	"unicode"
)

// HasTag reports whether a case's tags hold the wanted one. Letter case does not count, and a tag of
// several words also stands for each of them, since people type "payments refunds" into one cell.
func HasTag(tags []string, wanted string) bool {
	wanted = spacedTag(wanted)
	for _, tag := range tags {
		if strings.Contains(spacedTag(tag), wanted) {
			return true
		}
	}
	return false
}

// spacedTag returns a tag's words in lower case, with one space between them and at each end.
func spacedTag(tag string) string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|，、；", r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(tag), separates), " ") + " "
}
