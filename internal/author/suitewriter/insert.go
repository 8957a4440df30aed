package suitewriter

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// withCases returns the file's text with further cases after its last one. Every byte that it has stays, but for
// the brackets of an empty list in YAML.
func (f *file) withCases(d *Document, cases *jsonx.Value) ([]byte, error) {
	old := f.Root.Get("cases")
	refusal := document.Problem{File: f.path, Message: "to be added to, `cases` must be a list that is written out"}
	if old.Is(jsonx.String) {
		refusal.Message += fmt.Sprintf("; write `- %s` on a line below it, and new cases follow that", old.Text)
	}
	if old.Given() && !old.Is(jsonx.Array) {
		return nil, refusal
	}
	if bytes.Contains(f.Text, []byte("\r")) && !bytes.Contains(f.Text, []byte("\n")) {
		refusal.Message = "its lines end in a bare carriage return; to add to it, save it with LF or CRLF"
		return nil, refusal
	}
	opened := f.opened()
	indent, isBlock := opened.blockIndent()
	var text []byte
	if isBlock {
		lines, err := d.YAML(jsonx.Pair("cases", cases))
		if err != nil {
			return nil, err
		}
		text = opened.withLines(lines, indent)
	} else {
		text = f.withItems(cases)
	}
	if !f.isKeptIn(text, len(cases.Items)) {
		refusal.Message = "cases cannot be added without changing the last one, so the file is left as it is; " +
			"write `cases` with a `-` for each, and end the last in a plain line such as its `expect`"
		return nil, refusal
	}
	return text, nil
}

// TakesComments reports whether further cases are written as YAML. In brackets they are JSON, which has no comments.
func (f *file) TakesComments() bool {
	_, isBlock := f.opened().blockIndent()
	return isBlock
}

var noCases = lazy.Regexp(`(?m)^(cases:)[ \t]*\[[ \t]*\]`)

// opened returns a YAML file that has no cases as one that has a bare `cases:`, and any other as it is.
func (f *file) opened() *file {
	old := f.Root.Get("cases")
	if len(old.List()) > 0 || document.HasExtension(f.path, ".json") {
		return f
	}
	text := noCases().ReplaceAll(f.Text, []byte("$1"))
	if old == nil && bytes.HasSuffix(f.Text, []byte("\n")) {
		text = f.insert(len(f.Text), "cases:\n")
	} else if old == nil {
		text = f.insert(len(f.Text), "\ncases:\n")
	}
	root, err := document.Parse(f.path, text)
	if err != nil {
		return f
	}
	return &file{Text: text, Root: root, path: f.path}
}

// blockIndent returns how far the dashes of the cases are indented, if they are written with dashes.
func (f *file) blockIndent() (indent int, isBlock bool) {
	root, err := document.LoadYAML(f.path, f.Text)
	if err != nil || document.HasExtension(f.path, ".json") {
		return 0, false
	}
	if root.Kind == yaml.DocumentNode {
		root = root.Content[0]
	}
	for pair := range slices.Chunk(root.Content, 2) {
		list := pair[len(pair)-1]
		if pair[0].Value == "cases" && list.Kind == yaml.ScalarNode && list.Value == "" {
			return pair[0].Column + 1, true
		}
		if pair[0].Value != "cases" || list.Kind != yaml.SequenceNode || list.Style&yaml.FlowStyle != 0 {
			continue
		}
		// The list's own place may be that of its anchor, so the first dash is looked for.
		for line := range bytes.Lines(f.Text[f.offsetOf(jsonx.Position{Line: int32(list.Line)}):]) {
			if rest := bytes.TrimLeft(line, " "); bytes.HasPrefix(rest, []byte("-")) {
				return len(line) - len(rest), true
			}
		}
	}
	return 0, false
}

// limit returns the offset of the key after `cases`, or the end of the text.
func (f *file) limit() int {
	members := f.Root.Members
	next := 1 + slices.IndexFunc(members, func(m jsonx.Member) bool { return m.Key == "cases" })
	if next == len(members) {
		return len(f.Text)
	}
	return f.offsetOf(members[next].Position)
}

func (f *file) offsetOf(at jsonx.Position) int {
	offset := 0
	for range at.Line - 1 {
		offset += bytes.IndexByte(f.Text[offset:], '\n') + 1
	}
	for range at.Column - 1 {
		_, size := utf8.DecodeRune(f.Text[offset:])
		offset += size
	}
	return offset
}

// commentedCase matches a line of a case that has been commented out at the margin.
var commentedCase = lazy.Regexp(`^#+(\s*-\s|\s\s+\S)`)

// withLines inserts the items of a YAML document of cases, before the remarks that lead to the next key.
func (f *file) withLines(written []byte, indent int) []byte {
	end := 0
	offset := 0
	for line := range bytes.Lines(f.Text[:f.limit()]) {
		offset += len(line)
		content := string(bytes.TrimSpace(line))
		if content != "" && content != "..." && (line[0] != '#' || commentedCase().Match(line)) {
			end = offset
		}
	}
	var added strings.Builder
	if f.Text[end-1] != '\n' {
		added.WriteString("\n")
	}
	_, items, _ := strings.Cut(string(written), "\n")
	for line := range strings.Lines(items) {
		if line != "\n" {
			added.WriteString(strings.Repeat(" ", indent))
		}
		added.WriteString(strings.TrimPrefix(line, "  "))
	}
	return f.insert(end, added.String())
}

// withItems inserts cases as JSON into a list in brackets.
func (f *file) withItems(cases *jsonx.Value) []byte {
	bracket := max(bytes.LastIndexByte(f.Text[:f.limit()], ']'), 0)
	before := bytes.TrimRight(f.Text[:bracket], ", \t\r\n")
	var added strings.Builder
	for _, c := range cases.Items {
		lines := "\n" + string(jsonx.Indent(c.Append(nil)))
		added.WriteString("," + strings.ReplaceAll(lines, "\n", "\n    "))
	}
	if len(f.Root.Get("cases").List()) == 0 {
		return f.insert(len(before), strings.TrimPrefix(added.String(), ","))
	}
	return f.insert(len(before), added.String())
}

func (f *file) insert(offset int, added string) []byte {
	if bytes.Contains(f.Text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return slices.Concat(f.Text[:offset], []byte(added), f.Text[offset:])
}

// isKeptIn reports whether a text says all that the file does, and has so many further cases at the end.
func (f *file) isKeptIn(text []byte, added int) bool {
	root, err := document.Parse(f.path, text)
	old := f.Root.Get("cases").List()
	all := root.Get("cases").List()
	if err != nil || len(all) != len(old)+added {
		return false
	}
	sameCases := slices.EqualFunc(all[:len(old)], old, jsonx.Equal)
	return sameCases && jsonx.Equal(root.Without("cases"), f.Root.Without("cases"))
}
