package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/wire"
)

var (
	headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
	reference  = regexp.MustCompile(`\$\{(\w+)\}`)
)

// addHeaders gives a model those in its provider's variable, and then its own. It says where any came from.
// Errors quote no value, since each may be a secret.
func (s *Settings) addHeaders(m *named, provider *wire.Provider, address setting, ownAddress bool) (string, error) {
	var from []string
	// As with keys, a model that has its own address gets only what it names.
	if lines := s.variableFor(address, provider.HeadersVariable); lines.value != "" && !ownAddress {
		from = append(from, lines.from)
		for line := range strings.Lines(lines.value) {
			name, value, found := strings.Cut(line, ":")
			if strings.TrimSpace(line) == "" {
				continue
			}
			if !found || !addHeader(m, name, value) {
				return "", fmt.Errorf(`%s: each line must be a header, as in "Name: value"`, lines.from)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.headers)) {
		var unset string
		value := reference.ReplaceAllStringFunc(m.headers[name], func(whole string) string {
			variable := whole[len("${") : len(whole)-len("}")]
			found := s.variableFor(address, variable).value
			if found == "" {
				unset = variable
			}
			return found
		})
		if unset != "" && s.use == Asking {
			return "", fmt.Errorf("%s: its header %s needs the variable %s, which is not set", m.Name, name, unset)
		}
		if !addHeader(m, name, value) {
			return "", fmt.Errorf("%s: a header's name or value holds a character that none may have", m.Name)
		}
	}
	if len(m.headers) > 0 {
		from = append(from, configName)
	}
	if len(from) == 0 {
		return "", nil
	}
	return ", with headers from " + strings.Join(from, " and "), nil
}

// addHeader reports whether the header can be sent.
func addHeader(m *named, name, value string) bool {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	setHeader(&m.Model, name, value)
	return headerName.MatchString(name) && !strings.ContainsFunc(value, unicode.IsControl)
}
