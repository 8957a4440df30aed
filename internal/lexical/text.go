package lexical

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tiktoken-go/tokenizer/codec"
)

// Clip shortens text to at most limit characters and an ellipsis.
func Clip(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

// CI runners obey a line that starts with ::name, after any spaces, and ##[name or ##vso[name anywhere in one.
var (
	lineCommand   = Pattern(`(^|[\s\pZ])::(\S)`)
	inlineCommand = Pattern(`(?i)(##(?:vso|teamcity)?)\[`)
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

// Count writes a number with its noun, in the plural where needed.
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ly"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few items and counts the rest.
func Some(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Slug makes an identifier from the first words of a text.
func Slug(text string) string {
	words := Words(strings.NewReplacer("'", "", "’", "").Replace(Clip(text, 200)))
	return strings.TrimRight(Clip(strings.Join(words[:min(len(words), 8)], "-"), 48), "…-")
}

var tokenizer = sync.OnceValue(codec.NewO200kBase)

// Tokens counts a text's tokens in the o200k_base encoding, which is loaded on first use.
func Tokens(text string) int {
	// The encoder takes quadratic time on one long word, so it is given pieces.
	const piece = 4096
	total := 0
	for ; text != ""; text = text[min(len(text), piece):] {
		n, _ := tokenizer().Count(text[:min(len(text), piece)])
		total += n
	}
	return total
}

// Hash returns 16 hexadecimal digits that stand for a sequence of texts. Stored files depend on it.
func Hash(texts ...string) string {
	digest := sha256.New()
	for _, text := range texts {
		digest.Write(binary.BigEndian.AppendUint64(nil, uint64(len(text))))
		digest.Write([]byte(text))
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

// Diff returns the lines that differ between two texts, marked - and +, with a little around them.
func Diff(before, after string) string {
	lines := strings.Split(udiff.Unified("", "", strings.TrimSuffix(before, "\n")+"\n", strings.TrimSuffix(after, "\n")+"\n"), "\n")
	return strings.Join(lines[min(3, len(lines)-1):len(lines)-1], "\n")
}
