package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// existing is a suite that is to grow, with the conversations that it has had.
type existing struct {
	*suitewriter.Existing
	// known holds the key of each case, and of each beginning of one.
	known  map[string]bool
	ledger *ledger
}

// existing reads the suite to append to. It returns nil if there is none.
func (j *Job) existing() (*existing, error) {
	if !j.Append {
		return nil, nil
	}
	suite, err := suitewriter.Open(j.Out, j.Tools)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	old := &existing{Existing: suite, known: map[string]bool{}}
	old.ledger, err = readLedger(j.Out)
	if err == nil && old.ledger.Version == 0 && len(j.Redact) == 0 && withhold.HasRedacted(string(old.Text)) {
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
	for _, c := range old.Suite.Cases {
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
