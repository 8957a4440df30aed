package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

//go:embed web/*.html web/*.css web/*.js
var web embed.FS

// The scripts are modules, so that a linter can check their names. In the page they share one scope instead.
var moduleSyntax = lazy.Regexp(`(?m)^import [^;]*;\n|^export `)

// assets returns the styles and the scripts, each joined into one text.
func assets() (style, script string, err error) {
	style, err = joined("web/*.css", "web/base.css", "web/print.css")
	if err != nil {
		return "", "", err
	}
	script, err = joined("web/*.js", "web/data.js", "web/main.js")
	// Within a block, two functions of one name are an error rather than a silent replacement.
	return style, "\"use strict\";\n{\n" + moduleSyntax().ReplaceAllString(script, "") + "}\n", err
}

// joined reads the files that match a pattern. Only the first and the last have a place that matters.
func joined(pattern, first, last string) (string, error) {
	names, err := fs.Glob(web, pattern)
	if err != nil {
		return "", err
	}
	between := slices.DeleteFunc(names, func(name string) bool { return name == first || name == last })
	var text strings.Builder
	for _, name := range slices.Concat([]string{first}, between, []string{last}) {
		content, err := web.ReadFile(name)
		if err != nil {
			return "", err
		}
		text.Write(content)
	}
	// A browser hashes the text with plain line ends, whatever a checkout made of them.
	return strings.ReplaceAll(text.String(), "\r\n", "\n"), nil
}

// contentPolicy lets the page load nothing, use no script or style but its own, and turn no text into markup.
func contentPolicy(style, script string) string {
	return strings.Join([]string{
		"default-src 'none'",
		"img-src data:",
		"style-src " + hashSource(style),
		"script-src " + hashSource(script),
		"base-uri 'none'",
		"form-action 'none'",
		"require-trusted-types-for 'script'",
	}, "; ")
}

func hashSource(text string) string {
	digest := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}
