package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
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
	known  map[string]bool
	ledger *ledger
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
	old := &existing{file: file, known: map[string]bool{}, options: &suites.Options{Tools: tool.Served(j.Tools)}}
	if file.Root.Get("tools") == nil {
		// Such a suite gets its tools from the command line, as when it is run.
		old.options = &suites.Options{Tools: j.Tools}
	}
	old.suite, err = suites.Parse(j.Out, file.Text, old.options)
	if err != nil {
		return nil, fmt.Errorf("the suite to append to does not load:\n%w", err)
	}
	old.ledger, err = readLedger(j.Out)
	if err == nil && old.ledger.Version == 0 && len(j.Redact) == 0 && withhold.HasRedacted(string(file.Text)) {
		err = fmt.Errorf("%s was imported with --redact, and %s is not there to say how; give it again",
			j.Out, ledgerPath(j.Out))
	}
	return old, err
}

// remember notes the conversations of earlier imports, and the suite's cases as today's masks would make them.
func (old *existing) remember(masks withhold.Redactor) {
	for _, key := range old.ledger.Conversations {
		old.known[key] = true
	}
	for _, c := range old.suite.Cases {
		messages := readMessages(c.Messages)
		for i := range messages {
			redactMessage(&messages[i], masks)
		}
		key := openingKey(messages)
		old.known[shortKey(key)] = true
		for _, step := range c.Steps {
			key = followedBy(key, userKey(masks.Text(step.User)))
			old.known[shortKey(key)] = true
		}
	}
}

// has reports whether a conversation has been imported, or the suite has it anyway.
func (old *existing) has(c chain, from *loader) (bool, error) {
	key := c[0].opening
	for _, e := range c[1:] {
		key = followedBy(key, e.user)
	}
	if old.known[shortKey(key)] || old.ledger.Version > 0 && !old.ledger.Masked {
		return old.known[shortKey(key)], nil
	}
	masked, err := from.load(c)
	return err == nil && old.known[keysOf(masked)[len(masked)-1]], err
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
func (j *Job) extend(ctx context.Context, old *existing, cases []chain, from *loader, summary *Summary) error {
	if len(cases) == 0 {
		return nil
	}
	text, err := old.with(cases, from, summary)
	if err != nil {
		return err
	}
	suite, err := suites.Parse(j.Out, text, old.options)
	if err != nil {
		return notLoading(err)
	}
	added := &suites.Suite{Cases: suite.Cases[len(old.suite.Cases):]}
	summary.Failing, err = record(ctx, j.Record, added, cases, from)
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

// with returns the suite's text with further cases. Tools that the suite lacks go into the new cases alone,
// so that each old case offers what it did.
func (old *existing) with(chains []chain, from *loader, summary *Summary) ([]byte, error) {
	w := newWriter(old.suite.Tools, summary)
	systems := map[string]bool{}
	for _, c := range old.suite.Cases {
		systems[c.System] = true
		w.ids[c.ID] = 1
	}
	for _, found := range anchor.FindAllSubmatch(old.file.Text, -1) {
		w.anchors[string(found[1])] = 1
	}
	cases, err := w.draftAll(chains, from)
	if err != nil {
		return nil, err
	}
	// A prompt that other cases have, or that comes with other tools, is another agent's and not an older version.
	hasOwnSystem := func(c drafted) bool {
		return c.system.Text != old.suite.System && (old.suite.System == "" || c.foreign || systems[c.system.Text])
	}
	for _, c := range cases {
		if c.system.Text != old.suite.System && !hasOwnSystem(c) {
			summary.Changed["the suite's system prompt takes the place of the logged one"] += c.exchanges
		}
	}
	text, err := old.file.WithCases(&w.Document, w.caseList(cases, hasOwnSystem))
	if len(text) > document.MaxBytes {
		return nil, errLargeSuite
	}
	return text, err
}
