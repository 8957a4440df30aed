package suitewriter

import (
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// ErrTooLarge is the refusal of cases that would make a suite too large to be read.
var ErrTooLarge = errors.New("the suite would be too large with the new cases, so it is left as it is")

// Existing is a suite that is to grow.
type Existing struct {
	*file
	// Suite is what the file loads as. It may have no case.
	Suite *suites.Suite

	// options is what it loads with.
	options *suites.Options
}

// Open reads a suite to add cases to. given holds the tools that the command line names.
func Open(path string, given []*tool.Definition) (*Existing, error) {
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	e := &Existing{file: f, options: &suites.Options{Tools: tool.Served(given)}}
	e.Suite, err = e.load()
	if len(given) > 0 && (err != nil || len(e.Suite.Tools) == 0 || f.Root.Get("tools") == nil) {
		// Such a suite gets its tools from the command line, as when it is run.
		e.options = &suites.Options{Tools: given}
		e.Suite, err = e.load()
	}
	if err != nil {
		return nil, fmt.Errorf("the suite to append to does not load:\n%w", err)
	}
	return e, nil
}

// load lends a case to a suite that has none, as it would else not load.
func (e *Existing) load() (*suites.Suite, error) {
	if !e.Root.Is(jsonx.Object) || len(document.OneOrMany(e.Root.Get("cases"))) > 0 {
		return suites.Parse(e.path, e.Text, e.options)
	}
	text, err := e.withAnyCase()
	if err != nil {
		text = e.Text
	}
	suite, err := suites.Parse(e.path, text, e.options)
	if err == nil {
		suite.Cases = nil
	}
	return suite, err
}

func (e *Existing) withAnyCase() ([]byte, error) {
	return e.withCases(&Document{}, jsonx.MustParse(`[{"prompt":"-","reply":"-"}]`))
}

// CheckLayout returns why the file, as it is written, could take no case at all.
func (e *Existing) CheckLayout() error {
	_, err := e.withAnyCase()
	return err
}

// IDs returns a source of ids that no case of the suite has.
func (e *Existing) IDs() IDs {
	ids := IDs{}
	for _, c := range e.Suite.Cases {
		ids[c.ID] = 1
	}
	return ids
}

// With returns the suite's text with further cases, and those cases as they load. It writes nothing.
func (e *Existing) With(d *Document, cases *jsonx.Value) (text []byte, added []*suites.Case, err error) {
	text, err = e.withCases(d, cases)
	if err != nil {
		return nil, nil, err
	}
	if len(text) > document.MaxBytes {
		return nil, nil, ErrTooLarge
	}
	grown, err := suites.Parse(e.path, text, e.options)
	if err != nil {
		return nil, nil, fmt.Errorf("the suite would not load with the new cases, so it is left as it is:\n%w", err)
	}
	return text, grown.Cases[len(e.Suite.Cases):], nil
}
