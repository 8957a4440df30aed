package withhold

import (
	"cmp"
	"slices"
	"strings"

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
	for _, stated := range statedIn(text) {
		f.add(stated.Kind, stated.Value)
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
		f.scanValue(nameOf(member.Key, v), member.Value)
	}
	if !v.Is(jsonx.String) && !v.Is(jsonx.Number) {
		return
	}
	if found := named(name, v.Text); found.Kind != "" {
		f.add(found.Kind, found.Value)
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
	masked := definition.MapStrings(func(text string) string {
		keys := slices.DeleteFunc(keysIn(text), func(key string) bool { return !looksRandom(key) || entropy(key) < 3 })
		return spellings(keys...).Mask(known.Mask(text))
	})
	maskDefaults(masked)
	return masked
}

// maskDefaults masks the default of each parameter that holds a credential, as generated schemas copy it from the code.
func maskDefaults(v *jsonx.Value) {
	for _, item := range v.Items {
		maskDefaults(item)
	}
	for _, member := range v.Members {
		given := member.Value.Get("default")
		if given.Str() != "" && named(folded(member.Key), given.Text).Kind != "" && member.Value.Get("enum") == nil {
			given.Text = masked
		}
		maskDefaults(member.Value)
	}
}
