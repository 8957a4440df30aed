package display

import (
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

var (
	markup = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;",
		`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
		// An invisible joiner keeps text from mentioning a person or an issue, or becoming a link.
		"@", "@&#8288;", "#", "#&#8288;", "://", ":&#8288;//", "www.", "www&#8288;.",
	)
	// Within a word, an underscore is no markup.
	edgeUnderscores = regexp.MustCompile(`(^|[^\pL\pN_])_+|_+($|[^\pL\pN_])`)
	listStart       = regexp.MustCompile(`^\s*([-+=]|\d+[.)])`)
	backticks       = regexp.MustCompile("`+")
)

// EscapeMarkdown keeps text from being read as markup, and clips what is very long.
func EscapeMarkdown(text string) string {
	text = markup.Replace(phrase.Printable(phrase.Clip(text, 1000)))
	return edgeUnderscores.ReplaceAllStringFunc(text, func(found string) string {
		return strings.ReplaceAll(found, "_", `\_`)
	})
}

// Paragraph also keeps text at the start of a line from opening a list.
func Paragraph(text string) string {
	return listStart.ReplaceAllStringFunc(EscapeMarkdown(text), func(found string) string {
		marker := len(found) - 1
		return found[:marker] + `\` + found[marker:]
	})
}

// Fenced puts text in a code block that nothing in it can close.
func Fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + strings.TrimSuffix(phrase.PrintableLines(text), "\n") + "\n" + fence + "\n\n"
}
