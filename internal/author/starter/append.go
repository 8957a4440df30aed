package starter

import (
	"fmt"

	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// existing is a suite that is to grow.
type existing struct {
	path  string
	file  *suitewriter.File
	tools []*tool.Definition
	cases []*suites.Case
	// files holds the others that it reads, and options is what it loads with.
	files   []string
	options *suites.Options
}

// Open reads a suite to add cases to: for the given tools or, with none, for all its own.
// It refuses one that could not take them, before any is paid for.
func Open(path string, given []*tool.Definition) (*Suite, error) {
	if document.HasExtension(path, ".csv", ".tsv") {
		const advice = "cases are added to a suite, not to a spreadsheet; list this file under a suite's `cases`, " +
			"and give that suite to --out"
		return nil, document.Problem{File: path, Message: advice}
	}
	file, err := suitewriter.Open(path)
	if err != nil {
		return nil, err
	}
	old := &existing{path: path, file: file}
	if err := old.load(given); err != nil {
		return nil, err
	}
	if len(old.tools) == 0 {
		return nil, document.Problem{File: path, Message: "the suite has no `tools` to write cases for"}
	}
	s := &Suite{Path: path, Tools: old.tools, old: old}
	if len(given) > 0 {
		s.Tools, err = old.own(given)
	}
	return s, err
}

func (old *existing) load(given []*tool.Definition) error {
	text := old.file.Text
	isEmpty := old.file.Root.Is(jsonx.Object) && isEmptyList(old.file.Root.Get("cases"))
	trial, refusal := old.file.WithCases(&suitewriter.Document{}, jsonx.MustParse(`[{"prompt":"-","reply":"-"}]`))
	if isEmpty && refusal == nil {
		text = trial // a suite needs a case to load
	}
	old.options = &suites.Options{Tools: tool.Served(given)}
	suite, err := suites.Parse(old.path, text, old.options)
	if len(given) > 0 && (err != nil || len(suite.Tools) == 0) {
		// Such a suite gets its tools from the command line, as when it is run.
		old.options = &suites.Options{Tools: given}
		suite, err = suites.Parse(old.path, text, old.options)
	}
	if err != nil {
		return fmt.Errorf("the suite to append to does not load:\n%w", err)
	}
	old.tools = suite.Tools
	old.files = suite.Files()
	if !isEmpty {
		old.cases = suite.Cases
	}
	return refusal
}

func isEmptyList(v *jsonx.Value) bool { return !v.Given() || v.Is(jsonx.Array) && len(v.Items) == 0 }

// own returns the suite's definitions of some tools.
func (old *existing) own(given []*tool.Definition) ([]*tool.Definition, error) {
	var found []*tool.Definition
	var lacking []string
	for _, d := range given {
		if tool.Find(old.tools, d.Name) == nil {
			lacking = append(lacking, d.Name)
		}
	}
	if len(lacking) > 0 {
		message := "the suite does not offer " + phrase.Some(lacking, 5) + "; add to its `tools` first"
		return nil, document.Problem{File: old.path, Message: message}
	}
	for _, d := range old.tools {
		if tool.Find(given, d.Name) != nil {
			found = append(found, d)
		}
	}
	return found, nil
}

func (old *existing) with(w *writer, tools []*tool.Definition) (text []byte, added int, err error) {
	for _, c := range old.cases {
		w.ids[c.ID] = 1
	}
	w.describes = !old.file.TakesComments()
	cases := w.cases(tools, drafting.Uncovered(tools, old.cases))
	if len(cases.Items) == 0 {
		return old.file.Text, 0, nil
	}
	text, err = old.file.WithCases(w.document, cases)
	if err != nil {
		return nil, 0, err
	}
	if _, err := suites.Parse(old.path, text, old.options); err != nil {
		return nil, 0, fmt.Errorf("the suite would not load with the new cases, so it is left as it is:\n%w", err)
	}
	return text, len(cases.Items), nil
}
