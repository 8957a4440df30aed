package load

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/examples"
	"github.com/tooltrial/tooltrial/suites/internal/bfcl"
)

var (
	// mentionsCases is for text that cannot be parsed. A NUL byte is UTF-16 that lacks its mark.
	mentionsCases = lazy.Regexp(`(?mi)(^|[{,])[\s\p{Z}-]*["']?(cases?|expect|expect_any|prompt)["']?\s*[:：]|\x00`)
	// swallowedCases is the key as the last part of a text: indented, it became part of the value above it.
	swallowedCases = lazy.Regexp(`(?m)(^|\s)cases:(\s+-\s|\s*\[|\s+\S+\.[ct]sv\s*$)`)

	// exampleKeys hold a tool's sample values, which may look like anything.
	exampleKeys = []string{"default", "example", "examples", "input_examples", "const", "enum"}
)

func hasSuiteExtension(path string) bool {
	return document.HasExtension(path, ".yaml", ".yml", ".json")
}

// IsSuite reports whether a file is meant as a suite, rather than as a tool file or something else.
// A suite with mistakes counts, so that it is reported and never passed over.
func IsSuite(path string) bool {
	if strings.HasPrefix(path, examples.Prefix) {
		return !IsDesign(path)
	}
	if !hasSuiteExtension(path) {
		return false
	}
	text, err := read(path)
	if err != nil || bfcl.Recognize(text) {
		return !errors.Is(err, fs.ErrNotExist)
	}
	if isDesign(path, text) {
		return false
	}
	root, _ := document.Parse(path, text)
	if root == nil {
		return !isLog(text) && mentionsCases().Match(text)
	}
	if root.Get("cells") != nil || document.Mistaken(path, text, root, "a suite") != nil {
		return false // a report, or another program's file
	}
	return hasSuiteKey(root) || holdsCases(root)
}

// isLog reports whether text opens as a run file or a recording does.
func isLog(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	header, _ := jsonx.Parse(first)
	return header.Get("version") != nil && header.Get("cases") == nil
}

func hasSuiteKey(root *jsonx.Value) bool {
	return slices.ContainsFunc(root.Fields(), func(member jsonx.Member) bool {
		key := strings.ToLower(strings.TrimSpace(member.Key))
		return slices.Contains([]string{"cases", "case", "expect", "expect_any", "distractors"}, key) ||
			document.HasExtension(member.Value.Str(), ".csv", ".tsv") && root.Get("tools") != nil
	})
}

// holdsCases looks at any depth, since wrong indentation can put the cases anywhere.
func holdsCases(v *jsonx.Value) bool {
	if v.Is(jsonx.String) {
		return swallowsCases(v.Text)
	}
	if slices.ContainsFunc(v.Items, func(item *jsonx.Value) bool { return isCase(item) || holdsCases(item) }) {
		return true
	}
	return slices.ContainsFunc(v.Members, func(member jsonx.Member) bool {
		namesSheet := member.Key == "cases" && document.HasExtension(member.Value.Str(), ".csv", ".tsv")
		return namesSheet || !slices.Contains(exampleKeys, member.Key) && holdsCases(member.Value)
	})
}

func swallowsCases(text string) bool {
	if !strings.Contains(text, "cases:") || !swallowedCases().MatchString(text) {
		return false
	}
	return strings.Contains(text, "prompt:") || document.HasExtension(strings.TrimSpace(text), ".csv", ".tsv")
}

func isCase(v *jsonx.Value) bool {
	return v.First("expect", "Expect", "expect_any") != nil ||
		v.First("prompt", "messages") != nil && v.First("forbid", "reply", "steps", "response_schema") != nil
}

// isDoubtful reports whether a file that is not taken for a suite deserves a mention.
func isDoubtful(path string) bool {
	if filepath.Base(path) == "tooltrial.yaml" {
		return false
	}
	if !hasSuiteExtension(path) {
		return isMisnamedSuite(path)
	}
	text, _ := read(path) // IsSuite has read it
	root, _ := document.Parse(path, text)
	if isLog(text) || isDesign(path, text) || root.First("cells", "findings") != nil {
		return false
	}
	// A suite that has lost its cases can still be read as a tool file.
	if root.Get("model") == nil && root.First("name", "system", "require") != nil && root.Get("tools") != nil {
		return true
	}
	_, err := tool.ReadFile(path)
	return err != nil
}

// opening is how much of a file with another extension is looked at.
const opening = 1 << 20

func isMisnamedSuite(path string) bool {
	if !document.HasExtension(path, "", ".txt", ".jsonl", ".jsonc", ".json5", ".yam", ".ymal", ".yaml ") {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(document.Decoded(file), opening)) // what is not text is no suite
	return bfcl.Recognize(text) || !isLog(text) && !bytes.Contains(text, []byte{0}) && mentionsCases().Match(text)
}

// notASuite says what a file that failed to load is instead, or is nil if it may be a suite with mistakes.
func notASuite(path string, text []byte) error {
	if isDesign(path, text) {
		return document.Problem{File: path,
			Message: "this is a design, not a suite; try it on one with tooltrial run SUITE --variant NAME=FILE"}
	}
	root, _ := document.Parse(path, text)
	if err := document.Mistaken(path, text, root, "a suite"); err != nil {
		return err
	}
	if root == nil || hasSuiteKey(root) || holdsCases(root) {
		return nil
	}
	var problems document.Problems
	if len(tool.Extract(root, path, problems.In(path))) == 0 || len(problems) > 0 {
		return nil
	}
	return document.Problem{File: path, Position: root.Position,
		Message: "this has tools and no cases, so it is not a suite; tooltrial init FILE starts one from it"}
}
