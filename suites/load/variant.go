package load

import (
	"bytes"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/examples"
)

// These are for text that cannot be parsed.
var (
	casesAtTop     = lazy.Regexp(`(?m)^["']?cases["']?\s*:`)
	mentionsDesign = lazy.Regexp(`(?m)(^|\A\s*\{\s*)["']?design["']?\s*:`)
)

// Variant reads what a variant is made of: a tool file, or a design. Without an error, just one of the two is returned.
func Variant(path string) ([]*suites.Tool, *suites.Design, error) {
	if !IsDesign(path) && !strings.HasPrefix(path, examples.Prefix) {
		tools, err := suites.ReadTools(path)
		return tools, nil, err
	}
	text, err := read(path)
	if err != nil {
		return nil, nil, err
	}
	design, err := suites.ParseDesign(path, text)
	return nil, design, err
}

// IsDesign reports whether a file is meant as a design. One with mistakes counts.
func IsDesign(path string) bool {
	text, err := read(path)
	return err == nil && isDesign(path, text)
}

// isDesign leaves a file that also has cases at its top to be a suite, so that it is never passed over.
func isDesign(path string, text []byte) bool {
	if !bytes.Contains(text, []byte("design")) {
		return false
	}
	root, _ := document.Parse(path, text)
	if root == nil {
		return mentionsDesign().Match(text) && !casesAtTop().Match(text)
	}
	return root.Get("design") != nil && root.Get("cases") == nil && root.Get("tools") == nil
}
