package withhold

import (
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// personal holds the kinds of personal data that can be told by their looks. Names and streets cannot.
var personal = []struct {
	kind    string
	pattern func() *regexp.Regexp
}{
	{"e-mail address", lazy.Regexp(`[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}`)},
	{"bank account number", lazy.Regexp(`\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b`)},
	{"social security number", lazy.Regexp(`\b\d{3}-\d\d-\d{4}\b`)},
	{"phone number", lazy.Regexp(`\+\d(?:[ .()-]{0,2}\d){7,14}\b|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b`)},
}

// Personal holds pieces of personal data, each with its kind.
type Personal map[string]string

// Note adds those in a text, which it returns.
func (all Personal) Note(text string) string {
	if strings.HasPrefix(text, "data:") || !strings.ContainsAny(text, "@0123456789") {
		return text
	}
	for _, p := range personal {
		for _, found := range p.pattern().FindAllString(text, -1) {
			if found != addressMask {
				all[strings.Clone(found)] = p.kind
			}
		}
	}
	return text
}

// Counts returns how many there are of each kind.
func (all Personal) Counts() map[string]int {
	counts := map[string]int{}
	for _, kind := range all {
		counts[kind]++
	}
	return counts
}

var longNumber = lazy.Regexp(`\d{7,}|\d{4}(?:[ -]\d{4,6}){2,}`)

// Impersonal returns a text without personal data and long numbers, for a name that reports and logs will show.
func Impersonal(text string) string {
	for _, p := range personal {
		text = p.pattern().ReplaceAllString(text, " ")
	}
	return longNumber().ReplaceAllString(text, " ")
}
