// Package starter writes a first suite for a set of tools, or adds to one: with placeholders, or with drafted cases.
// It assumes that the tools have been loaded, and writes no suite that does not load.
package starter

import (
	_ "embed"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Example is the suite for someone who has no tools yet.
//
//go:embed starter.yaml
var Example []byte

// Suite is a suite to be written or added to.
type Suite struct {
	Path string
	// Tools are those to write cases for.
	Tools []*tool.Definition
	// Deprecated names those of them that are offered, and that no case should expect.
	Deprecated []string

	// old is nil for a new suite.
	old *suitewriter.Existing
}

// Content is what a suite is to get. Its zero value gives a placeholder for each tool.
type Content struct {
	// Drafts may be nil. Writer names their model.
	Drafts *drafting.Result
	Writer string
	// OnlyDrafts leaves out the placeholders for tools that have no case.
	OnlyDrafts bool
}

// Job returns the drafting of so many cases for the suite.
func (s *Suite) Job(count int) *drafting.Job {
	job := &drafting.Job{Tools: s.Tools, Subjects: s.subjects(), Count: count, Path: s.Path}
	if s.old != nil {
		job.Tools = s.old.Suite.Tools
		job.Old = s.old.Suite.Cases
		job.Shared = s.old.Root.Without("tools", "cases", "distractors", "require", "retrieve")
	}
	return job
}

func (s *Suite) subjects() []*tool.Definition {
	isDeprecated := func(d *tool.Definition) bool { return slices.Contains(s.Deprecated, d.Name) }
	return slices.DeleteFunc(slices.Clone(s.Tools), isDeprecated)
}

// Text returns the whole suite with the content, and how many cases that adds.
func (s *Suite) Text(content Content) (text []byte, added int, err error) {
	w := &writer{Content: content, document: &suitewriter.Document{}, ids: suitewriter.IDs{}}
	if content.Drafts != nil {
		w.document = &content.Drafts.Document
	}
	if s.old != nil {
		return s.grownText(w)
	}
	w.describes = document.HasExtension(s.Path, ".json")
	cases := w.cases(s.Tools, drafting.Uncovered(s.subjects(), nil))
	for _, name := range s.Deprecated {
		if prompt, successor := redirected(tool.Find(s.Tools, name), s.subjects()); successor != nil {
			c := w.newCase("instead of "+name, runfile.PlaceholderTag).Add("prompt", jsonx.NewString(prompt))
			cases.Items = append(cases.Items, c.Add("expect", texts(successor.Name)))
			w.placeholders++
		}
	}
	if !content.OnlyDrafts {
		farewell := w.newCase("no-call", "no-call").Add("prompt", jsonx.NewString("Thank you, goodbye!"))
		cases.Items = append(cases.Items, farewell.Add("expect", jsonx.NewArray()))
	}
	text, err = w.whole(jsonx.NewObject().Add("tools", suitewriter.ToolList(s.Path, s.Tools)).Add("cases", cases))
	if err == nil {
		_, err = suites.Parse(s.Path, text, &suites.Options{Tools: tool.Served(s.Tools)})
	}
	if err != nil {
		return nil, 0, errors.Join(errors.New("these tools make no suite that would run, so none was written"), err)
	}
	return text, len(cases.Items), nil
}

func (s *Suite) grownText(w *writer) (text []byte, added int, err error) {
	w.ids = s.old.IDs()
	w.describes = !s.old.TakesComments()
	cases := w.cases(s.Tools, drafting.Uncovered(s.Tools, s.old.Suite.Cases))
	if len(cases.Items) == 0 {
		return s.old.Text, 0, nil
	}
	text, loaded, err := s.old.With(w.document, cases)
	return text, len(loaded), err
}

// Exists reports whether the suite is one that is added to.
func (s *Suite) Exists() bool { return s.old != nil }

// Inputs returns the other files that a suite which is added to reads.
func (s *Suite) Inputs() []string {
	if s.old == nil {
		return nil
	}
	return s.old.Suite.Files()
}

// Write gives the suite's file the content, and returns how many cases that added.
func (s *Suite) Write(content Content) (added int, err error) {
	if s.old != nil {
		return s.extend(content)
	}
	text, added, err := s.Text(content)
	if err != nil {
		return 0, err
	}
	if err := output.Fresh("it has appeared meanwhile; choose another name with --out", s.Path); err != nil {
		return 0, err
	}
	return added, output.WriteBytes(s.Path, text)
}

// extend reads the file again, as its owner may have saved it while the drafts were made.
func (s *Suite) extend(content Content) (added int, err error) {
	current, err := Open(s.Path, s.Tools)
	if err != nil {
		return 0, err
	}
	text, added, err := current.Text(content)
	if err != nil || added == 0 {
		return 0, err
	}
	return added, current.old.Replace(text)
}
