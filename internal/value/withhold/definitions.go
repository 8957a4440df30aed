package withhold

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Definitions returns a server's list of tools without the secrets that it repeats from what it was given.
//
// A model is to get the definitions as they are, and a setting such as a region may rightly stand in them. So what is
// sure to be a secret is masked everywhere, and another variable's value only in prose, unless a schema has it too.
func (p Program) Definitions(list *jsonx.Value) *jsonx.Value {
	certain, passwords, doubtful := p.echoed()
	structure := mapMembers(list.Clone(), prose, func(string) string { return "" }).String()
	doubtful = slices.DeleteFunc(doubtful, func(value string) bool { return strings.Contains(structure, value) })
	list = mapMembers(list.MapStrings(certain.Hide), prose, spellings(doubtful...).Hide)
	return mapMembers(list, proseAndDefaults, spellings(passwords...).Hide)
}

var (
	prose            = []string{"description", "title"}
	proseAndDefaults = []string{"description", "title", "default"}
	// plainSetting is a date, a version, a time zone or a repository.
	plainSetting = lazy.Regexp(`^(v?[\d.-]+|[A-Za-z_-]+/[A-Za-z_-]+)$`)
)

func isPlainSetting(value string) bool {
	return plainSetting().MatchString(value) && !tokenShape().MatchString(value) || Address(value) == value
}

// echoed parts what a server was given by how sure it is to be secret.
// Its passwords are those that are plain words, and so may also be a part of a name.
func (p Program) echoed() (certain Secrets, passwords, doubtful []string) {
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
				passwords = append(passwords, value)
			}
		case isNamed && len(value) > shortestGiven || tokenShape().MatchString(value):
			sure = append(sure, value)
		case len(value) >= shortestSecret && !isPlainSetting(value):
			doubtful = append(doubtful, value)
		}
	}
	return spellings(sure...), passwords, doubtful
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

// mapMembers edits the texts under some keys in a value, which it returns.
func mapMembers(v *jsonx.Value, keys []string, change func(string) string) *jsonx.Value {
	for _, item := range v.Items {
		mapMembers(item, keys, change)
	}
	for _, member := range v.Members {
		if member.Value.Is(jsonx.String) && slices.Contains(keys, member.Key) {
			member.Value.Text = change(member.Value.Text)
		}
		mapMembers(member.Value, keys, change)
	}
	return v
}
