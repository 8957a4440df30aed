package withhold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// The kinds of credential, as a count names them.
const (
	password = "password"
	key      = "key"
	card     = "card number"
)

// Credential is a value in a conversation that must not be stored.
type Credential struct{ Kind, Value string }

// These match names in lower case, without separators.
var (
	passwordName = lazy.Regexp(`(password|passwd|passphrase|passcode|pwd)(confirm(ation)?)?$|^(pass|pin|` +
		`otp|cvv2?|cvc)$`)
	cardName = lazy.Regexp(`(card|cc)(number|num|no)$|^creditcard$`)
	// A bare token may be a currency, and counts only if it looks random.
	doubtfulName = lazy.Regexp(`^(token|auth)$|(id|oauth|bot|csrf|reset)token$`)

	// statedPassword is one in prose or in a setting: in quotes, or else with more than letters to it.
	statedPassword = lazy.Regexp(`(?i)(?:pass(?:word|wd|code|phrase)|\bpwd|api[ _-]?key|secret|access[ _-]token)["']?` +
		`(?:(?: is| to|\s*[:=])\s*["']([^"'\n]{4,})["']|(?:(?: is| to)?:? +|\s*[:=]\s*)([^\s"',` +
		`;&]*[\d!@#$%^*][^\s"',;&]*))`)
)

// Finder gathers the credentials in the texts of a conversation.
type Finder struct {
	// Known are masked wherever they stand. Elsewhere holds what was found in other conversations, by its value.
	Known     Secrets
	Elsewhere map[string]Credential
	// Found holds each credential once, in the order that they came.
	Found []Credential

	seen map[string]bool
}

// Scan looks through a text, which may be JSON.
func (f *Finder) Scan(text string) {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	if f.seen[text] || strings.HasPrefix(text, "data:") {
		return
	}
	f.seen[text] = true
	if v := structured(text); v != nil {
		f.scanValue("", v)
		return
	}
	for _, known := range f.Known {
		if strings.Contains(text, known) {
			f.add(key, known)
		}
	}
	f.add(key, keysIn(text)...)
	f.add(card, cardsIn(text)...)
	for _, groups := range statedPassword().FindAllStringSubmatch(text, -1) {
		const shortest = 6
		if bare := strings.TrimRight(groups[2], ".)?"); len(bare) >= shortest || groups[1] != "" {
			f.add(password, cmp.Or(groups[1], bare))
		}
	}
	if len(f.Elsewhere) > 0 {
		for word := range strings.FieldsSeq(text) {
			found := cmp.Or(f.Elsewhere[word], f.Elsewhere[strings.Trim(word, `.,;:?()"'`)])
			f.add(found.Kind, found.Value)
		}
	}
}

// structured returns the object or the list that a text is, or nil.
func structured(text string) *jsonx.Value {
	if start := strings.TrimSpace(text); start == "" || start[0] != '{' && start[0] != '[' {
		return nil
	}
	v, _ := jsonx.ParseLoose([]byte(text))
	return v
}

// scanValue looks through a value that stands under a name.
func (f *Finder) scanValue(name string, v *jsonx.Value) {
	for _, item := range v.Items {
		f.scanValue(name, item)
	}
	for _, member := range v.Members {
		f.scanValue(folded(member.Key), member.Value)
	}
	if !v.Is(jsonx.String) && !v.Is(jsonx.Number) {
		return
	}
	switch value := strings.TrimPrefix(v.Text, "Bearer "); {
	case name == "pwd" && strings.HasPrefix(value, "/"): // a working directory
	case passwordName().MatchString(name):
		f.add(password, value)
	case cardName().MatchString(name) && len(digitsOf(value)) > 4:
		f.add(card, value)
	case doubtfulName().MatchString(name):
		if looksRandom(value) {
			f.add(key, value)
		}
	case credentialName().MatchString(name):
		f.add(key, value)
	}
	f.Scan(v.Text)
}

func (f *Finder) add(kind string, values ...string) {
	const shortest = 3
	for _, value := range values {
		isMask := strings.HasPrefix(value, standInPrefix) || value == masked || HasRedacted(value)
		isKnown := slices.ContainsFunc(f.Found, func(c Credential) bool { return c.Value == value })
		if len(value) >= shortest && !isMask && !isKnown {
			f.Found = append(f.Found, Credential{kind, value})
		}
	}
}

// Distinctive reports whether the value can be known for a credential wherever it stands, as a plain word cannot.
func (c Credential) Distinctive() bool {
	return len(c.Value) >= shortestSecret-1 && !plainWord().MatchString(c.Value)
}

// CountKinds returns how many distinct credentials there are of each kind.
func CountKinds(all []Credential) map[string]int {
	seen := map[string]bool{}
	counts := map[string]int{}
	for _, c := range all {
		if c.Kind == card {
			c.Value = digitsOf(c.Value)
		}
		if !seen[c.Value] {
			seen[c.Value] = true
			counts[c.Kind]++
		}
	}
	return counts
}

// MaskKeys masks in a definition what is sure to be a key. Its examples of passwords and card numbers stay.
func MaskKeys(definition *jsonx.Value, known Secrets) *jsonx.Value {
	return definition.MapStrings(func(text string) string {
		keys := slices.DeleteFunc(keysIn(text), func(key string) bool { return !looksRandom(key) || entropy(key) < 3 })
		return spellings(keys...).Mask(known.Mask(text))
	})
}
