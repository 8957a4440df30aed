package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// existing is a suite that is to grow.
type existing struct {
	file  *suitewriter.File
	suite *suites.Suite
	// options is what it loads with.
	options *suites.Options
	// known holds the key of each case, and of each beginning of one.
	known map[string]bool
}

// existing reads the suite to append to. It returns nil if there is none.
func (j *Job) existing() (*existing, error) {
	if !j.Append {
		return nil, nil
	}
	file, err := suitewriter.Open(j.Out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	old := &existing{file: file, known: map[string]bool{}}
	if file.Root.Get("tools") == nil {
		// Such a suite gets its tools from the command line, as when it is run.
		old.options = &suites.Options{Tools: j.Tools}
	}
	old.suite, err = suites.Parse(j.Out, file.Text, old.options)
	if err != nil {
		return nil, fmt.Errorf("the suite to append to does not load:\n%w", err)
	}
	for _, c := range old.suite.Cases {
		key := openingKey(readMessages(c.Messages))
		old.known[key] = true
		for _, step := range c.Steps {
			key = followedBy(key, userKey(step.User))
			old.known[key] = true
		}
	}
	return old, nil
}

// has knows a conversation by its opening and the user's further words, as people edit all else in a case.
func (old *existing) has(c chain) bool {
	key := c[0].opening
	for _, e := range c[1:] {
		key = followedBy(key, e.user)
	}
	return old.known[key]
}

func openingKey(messages []wire.Message) string {
	for len(messages) > 1 && (messages[0].Role == "system" || messages[0].Role == "developer") {
		messages = messages[1:]
	}
	return messagesKey(messages)
}

// userKey returns "" where the user said nothing.
func userKey(text string) string {
	if text == "" {
		return ""
	}
	return stable.Hash(strings.TrimSpace(text))
}

func followedBy(key, user string) string {
	if user == "" {
		return key
	}
	return stable.Hash(key, user)
}

// extend adds cases. The suite is replaced last, so that a failure leaves them to be added again.
func (j *Job) extend(ctx context.Context, old *existing, cases []chain, store *spool, summary *Summary) error {
	if len(cases) == 0 {
		return nil
	}
	text, err := old.with(cases, store)
	if err != nil {
		return err
	}
	suite, err := suites.Parse(j.Out, text, old.options)
	if err != nil {
		return notLoading(err)
	}
	added := &suites.Suite{Cases: suite.Cases[len(old.suite.Cases):]}
	summary.Failing, err = record(ctx, j.Record, added, cases, store)
	if err != nil {
		return err
	}
	if err := old.file.Replace(text); err != nil {
		return err
	}
	summary.Cases = len(cases)
	return nil
}

var anchor = regexp.MustCompile(`&([\w-]+)`)

// with returns the suite's text with further cases. Other tools than the suite's go into the new cases alone,
// so that each old case offers what it did.
func (old *existing) with(chains []chain, store *spool) ([]byte, error) {
	w := newWriter()
	for _, c := range old.suite.Cases {
		w.ids[c.ID] = 1
	}
	for _, found := range anchor.FindAllSubmatch(old.file.Text, -1) {
		w.anchors[string(found[1])] = 1
	}
	cases, err := w.draftAll(chains, store)
	if err != nil {
		return nil, err
	}
	var own []string
	for _, d := range old.suite.Tools {
		own = append(own, jsonx.MustParse(string(tool.Bare(d))).String())
	}
	areSuites := func(tools *jsonx.Value) bool {
		return slices.EqualFunc(tools.Items, own, func(v *jsonx.Value, text string) bool { return v.String() == text })
	}
	system := cmp.Or(old.file.Root.First("system"), jsonx.NewString(""))
	text, err := old.file.WithCases(&w.Document, caseList(cases, system, areSuites))
	if len(text) > document.MaxBytes {
		return nil, errLargeSuite
	}
	return text, err
}
