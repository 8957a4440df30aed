package withhold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// This file tells a credential by the name or the words that it stands under.

// These match names in lower case, without separators.
var (
	passwordName = lazy.Regexp(`(password|passwd|passphrase|passcode|pwd)s?(confirm(ation)?|\d)?$|` +
		`(db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|user|admin|root|login|auth|proxy)pass$`)
	codeName = lazy.Regexp(`^(pin|otp|cvv2?|cvc)$`)
	cardName = lazy.Regexp(`(card|cc)(number|num|no)$|^creditcard$`)
	// These name other things too, such as a currency or a return's number, so a value counts only if it looks random.
	doubtfulName = lazy.Regexp(`^(token|auth|authorization)s?$|(id|oauth|bot|csrf|reset)token$`)

	signedIn = lazy.Regexp(`^(?:Bearer|Basic|Token) +(\S+)$`)
	cookie   = lazy.Regexp(`^[\w.-]+=([^;]{6,})`)
	// state is what people and servers say of a password, in the place where they might give it.
	state = lazy.Regexp(`(?i)^(wrong|incorrect|correct|invalid|valid|expired|required|optional|missing|forgotten|` +
		`unknown|different|secure|insecure|strong|stolen|hidden|secret|private|string|none|null|true|false|empty|` +
		`[a-z]{3,}(ed|ing|ly|ble|ful|less|tory))$`)
)

// named returns the credential that a value under a folded name is. It is zero if it is none.
func named(name, value string) Credential {
	isCredential := credentialName().MatchString(name) || credentialName().MatchString(strings.TrimSuffix(name, "s"))
	switch signed := signedIn().FindStringSubmatch(value); {
	case name == "pwd" && strings.HasPrefix(value, "/"): // a working directory
	case signed != nil && isCredential:
		return Credential{key, signed[1]}
	case passwordName().MatchString(name):
		return credentialIf(!slices.Contains(statuses, value), password, value)
	case name == "pass":
		return credentialIf(!plainWord().MatchString(value), password, value)
	case codeName().MatchString(name):
		return credentialIf(numeric().MatchString(value), password, value)
	case cardName().MatchString(name):
		return credentialIf(len(digitsOf(value)) > 4, card, value)
	case doubtfulName().MatchString(name):
		return credentialIf(looksRandom(value), key, value)
	case name == "setcookie" && cookie().MatchString(value):
		return Credential{key, cookie().FindStringSubmatch(value)[1]}
	case strings.HasPrefix(name, "credential"):
		return credentialIf(isCredential && !strings.Contains(value, " "), key, value)
	case isCredential:
		return Credential{key, value}
	}
	return Credential{}
}

// statuses stand under a password's name in a server's reply.
var statuses = []string{"expired", "invalid", "required", "missing", "unchanged", "updated"}

func credentialIf(is bool, kind, value string) Credential {
	if !is {
		return Credential{}
	}
	return Credential{kind, value}
}

// nameOf returns the folded name of an object's member. Lists of headers and variables keep it in another member.
func nameOf(key string, object *jsonx.Value) string {
	name := folded(key)
	switch {
	case name == "value":
		return folded(object.First("name", "key", "Name", "Key").Str())
	case name == "pass" && object.First("user", "username", "login", "email") != nil:
		return password
	}
	return name
}

var (
	// statement is a credential's name, what joins it to its value, and that value: in either quotes, or bare.
	statement = lazy.Regexp(`(?i)([\w.-]*(?:pass(?:word|wd|code|phrase)|_pass|pwd|secret|` +
		`(?:api|access|secret|private|license)[ _-]?key|` +
		`(?:access|auth|api|refresh|session|bot)[ _-]?token|(?-i:_TOKEN)|\btoken)\d?)` +
		`["']?(\s*[:=]\s*|>|(?: is| to):? +| +)(?:"([^"\n]{4,})"|'([^'\n]{4,})'|([^\s"'<` + "`" + `]{1,256}))`)
	// nextSetting is where a query or a connection string goes on.
	nextSetting = lazy.Regexp(`[&;,][A-Za-z][\w]*=`)
	clauseEnd   = lazy.Regexp(`^(?:[.,;!?)"'<]|[ \t]*(?:\r?\n|$)| (?:and|but|so|for|please|ok|thanks)\b)`)
	lettersOnly = lazy.Regexp(`^\pL+$`)
	// inCode is a call, a variable or a placeholder, which stands where a value would.
	inCode      = lazy.Regexp(`^(?:\$[{(A-Z]|\{|\*+$|\[|[\w.]+[(\[]|(?:os|process|self|this|env|config|settings)\.)`)
	mysqlOption = lazy.Regexp(`\b(?:mysql|mariadb)\w* (?:[^\n|;]* )?-p['"]?([^\s'"]{4,})`)
)

// statedIn returns the credentials that prose, settings or a command give after their names.
func statedIn(text string) []Credential {
	lower := strings.ToLower(text)
	mentioned := func(word string) bool { return strings.Contains(lower, word) }
	if !slices.ContainsFunc([]string{"pass", "pwd", "secret", "key", "token", " -p"}, mentioned) {
		return nil
	}
	var found []Credential
	for _, groups := range mysqlOption().FindAllStringSubmatch(text, -1) {
		found = append(found, Credential{password, groups[1]})
	}
	for at := statement().FindStringSubmatchIndex(text); at != nil; at = statement().FindStringSubmatchIndex(text) {
		group := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		kind := key
		if name := strings.ToLower(group(1)); strings.Contains(name, "pass") || strings.Contains(name, "pwd") {
			kind = password
		}
		link := strings.TrimSpace(group(2))
		value := cmp.Or(group(3), group(4))
		// With only a space between them, a quoted text is a value after a flag, and else a part of the sentence.
		isGiven := value != "" && (link != "" || strings.HasPrefix(group(1), "-"))
		if group(5) != "" {
			value = bareValue(group(5))
			isGiven = isStated(link, value, text[at[10]+len(value):])
		}
		if isGiven && (!doubtfulName().MatchString(folded(group(1))) || looksRandom(value)) {
			found = append(found, Credential{kind, value})
		}
		// What was taken for a value may be the next name.
		text = text[at[5]:]
	}
	return found
}

func bareValue(word string) string {
	if next := nextSetting().FindStringIndex(word); next != nil {
		word = word[:next[0]]
	}
	return strings.TrimRight(word, ".,;:)}?!")
}

// isStated reports whether the word after a credential's name is its value, and not just the sentence's next word.
func isStated(link, value, rest string) bool {
	const shortest = 6
	switch {
	case len(value) < shortest || inCode().MatchString(value) || strings.HasPrefix(value, "/") && link == "=":
		return false
	case link == "=" || link == ">":
		return !state().MatchString(value) || link == "=" && len(value) > shortestSecret
	case lettersOnly().MatchString(value):
		return link != "" && !state().MatchString(value) && clauseEnd().MatchString(rest)
	}
	return strings.ContainsAny(value, "0123456789!@#$%^*&") || link == ":"
}
