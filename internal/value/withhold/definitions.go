package withhold

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Definitions returns a server's list of tools without the secrets that it repeats from what it was given.
//
// A model is to get the definitions as they are, and a setting such as a region may rightly stand in them. So what is
// sure to be a secret is masked everywhere, and another variable's value only in prose, unless a schema has it too.
func (p Program) Definitions(list *jsonx.Value) *jsonx.Value {
	certain, doubtful := p.echoed()
	structure := mapProse(list.Clone(), func(string) string { return "" }).String()
	doubtful = slices.DeleteFunc(doubtful, func(value string) bool { return strings.Contains(structure, value) })
	return mapProse(list.MapStrings(certain.Hide), spellings(doubtful...).Hide)
}

// echoed parts what a server was given by how sure it is to be secret.
func (p Program) echoed() (certain Secrets, doubtful []string) {
	sure := slices.Concat(Keys(os.Environ()), slices.DeleteFunc(slices.Clone(p.Filled), isNotRandom))
	sure = append(sure, passwordsIn(p.URL)...)
	if address, err := url.Parse(p.URL); err == nil {
		sure = append(sure, SecretsOf(address)...)
	}
	for i, word := range p.Command {
		name, value, assigned := strings.Cut(word, "=")
		if !assigned {
			name, value = p.Command[max(i-1, 0)], word
		}
		sure = append(sure, passwordsIn(value)...)
		isNamed := flagName().MatchString(name) && secretVariable().MatchString(name)
		if !p.hasFile(value) && (isNamed && len(value) >= shortestSecret || tokenShape().MatchString(value)) {
			sure = append(sure, value)
		}
	}
	for _, setting := range slices.Concat(p.Env, p.Headers) {
		at := max(strings.IndexAny(setting, "=:"), 0)
		value := strings.TrimPrefix(strings.TrimSpace(setting[min(at+1, len(setting)):]), "Bearer ")
		sure = append(sure, passwordsIn(value)...)
		isNamed := IsCredential(setting[:at]) || secretVariable().MatchString(setting[:at])
		switch {
		case len(value) < shortestGiven || p.hasFile(value):
		case plainWord().MatchString(value):
			if isNamed && len(value) >= shortestSecret {
				doubtful = append(doubtful, value)
			}
		case isNamed && len(value) > shortestGiven || tokenShape().MatchString(value):
			sure = append(sure, value)
		case len(value) >= shortestSecret:
			doubtful = append(doubtful, value)
		}
	}
	return spellings(sure...), doubtful
}

func isNotRandom(value string) bool { return !looksRandom(value) }

// passwordsIn returns the password of a text that is a URL, in each spelling, unless it is a plain word.
func passwordsIn(text string) []string {
	address, err := url.Parse(text)
	if err != nil {
		return nil
	}
	password, _ := address.User.Password()
	if len(password) < shortestGiven {
		return nil
	}
	if plainWord().MatchString(password) {
		return []string{address.User.String()}
	}
	return []string{password}
}

// mapProse edits each description and title in a value, which it returns.
func mapProse(v *jsonx.Value, change func(string) string) *jsonx.Value {
	for _, item := range v.Items {
		mapProse(item, change)
	}
	for _, member := range v.Members {
		if member.Value.Is(jsonx.String) && (member.Key == "description" || member.Key == "title") {
			member.Value.Text = change(member.Value.Text)
		}
		mapProse(member.Value, change)
	}
	return v
}
