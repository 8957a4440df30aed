package withhold

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
	"gonum.org/v1/gonum/stat"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// shape is how one kind of key looks. The key is the first group that matches, or else the whole match.
type shape struct {
	ID, Regex, Path string
	// Keywords are in lower case. The expression is tried only on a text that has one.
	Keywords    []string
	Entropy     float64
	SecretGroup int

	compiled func() *regexp.Regexp
}

// ownShapes are those that gitleaks has only in their exact lengths, or only in code.
var ownShapes = []shape{
	{
		Regex:    `\b((?:sk-|sk_|gsk_|xai-|pplx-|hf_|ghp_|AIza)[\w-]{16,})`,
		Keywords: []string{"sk-", "sk_", "xai-", "pplx-", "hf_", "ghp_", "aiza"},
		Entropy:  2,
	},
	{Regex: `\b(?:Bearer|Basic) ([\w~+/.-]{15,}[\w=]=?)`, Keywords: []string{"bearer ", "basic "}, Entropy: 3.5},
	{Regex: `://[^\s/:@]*:([^\s/@]{3,})@`, Keywords: []string{"://"}},
	{Regex: `(?i)[?&][\w-]*(?:key|token|secret|signature|sig)=([\w%.~+/-]{11,}\w)`, Keywords: []string{"="},
		Entropy: 3},
}

// shapes joins ours to gitleaks' rules, less its catch-all, which would take most ids for keys.
var shapes = sync.OnceValue(func() []shape {
	var config struct{ Rules []shape }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(err) // it is part of the binary
	}
	unfit := func(s shape) bool { return s.ID == "generic-api-key" || s.Path != "" }
	all := slices.Concat(ownShapes, slices.DeleteFunc(config.Rules, unfit))
	for i := range all {
		// In code a key ends at a quote or a space. In prose, any punctuation may follow it.
		expression := strings.ReplaceAll(all[i].Regex, `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[^\w-]|$)`)
		all[i].compiled = lazy.Regexp(expression)
	}
	return all
})

// keysIn returns the parts of a text that have the shape of some service's key.
func keysIn(text string) []string {
	var keys []string
	lower := strings.ToLower(text)
	mentioned := func(keyword string) bool { return strings.Contains(lower, keyword) }
	for _, s := range shapes() {
		if !slices.ContainsFunc(s.Keywords, mentioned) {
			continue
		}
		for _, groups := range s.compiled().FindAllStringSubmatch(text, -1) {
			key := cmp.Or(cmp.Or(groups[max(s.SecretGroup, 1):]...), groups[0])
			if entropy(key) >= s.Entropy {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// entropy is in bits for each byte.
func entropy(text string) float64 {
	var shares [256]float64
	for i := range len(text) {
		shares[text[i]] += 1 / float64(len(text))
	}
	return stat.Entropy(shares[:]) / math.Ln2
}

var (
	// cardNumber is written whole or in groups, and starts as those of the large issuers do.
	cardNumber = lazy.Regexp(`(?:^|[^\w.-]|\D[.-])((?:[3-6]\d|2[2-7])\d\d(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ ` +
		`-]\d{4,5}))\b`)
	notDigit = lazy.Regexp(`\D`)
)

func digitsOf(text string) string { return notDigit().ReplaceAllString(text, "") }

// cardsIn returns the numbers in a text that pass for those of payment cards.
func cardsIn(text string) []string {
	var cards []string
	for _, groups := range cardNumber().FindAllStringSubmatch(text, -1) {
		digits := digitsOf(groups[1])
		// Only American Express has fifteen digits. Other such numbers are mostly those of phones, the IMEI.
		isOtherwise := len(digits) == 15 && digits[:2] != "34" && digits[:2] != "37"
		if hasCheckDigit(digits) && !isOtherwise {
			cards = append(cards, groups[1])
		}
	}
	return cards
}

// hasCheckDigit applies Luhn's formula.
func hasCheckDigit(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}
