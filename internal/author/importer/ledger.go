package importer

import (
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// ledger is what a later import must know of earlier ones, and cannot read from a suite that people edit.
type ledger struct {
	Version int `json:"version"`
	// Redact holds the expressions of --redact that only describe a shape, and Unsaid a digest of each other one.
	Redact []string `json:"redact,omitempty"`
	Unsaid []string `json:"redact_digests,omitempty"`
	// Masked is set once any conversation has had a credential.
	Masked bool `json:"masked,omitzero"`
	// Conversations holds a hash of each that was imported, as it was after masking, and of each beginning of one.
	Conversations []string `json:"conversations"`
}

const ledgerVersion = 1

func ledgerPath(suite string) string { return suite + ".imported" }

// readLedger returns the one beside a suite. Where there is none, its version is 0.
func readLedger(suite string) (*ledger, error) {
	l := new(ledger)
	text, err := document.ReadText(ledgerPath(suite), document.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err != nil {
		return nil, err
	}
	if err := jsonx.Unmarshal(text, l); err != nil || l.Version != ledgerVersion {
		const message = "this is not a list of imported conversations that this tooltrial reads; " +
			"mend it, or delete it and give --redact again"
		return nil, document.Problem{File: ledgerPath(suite), Message: message}
	}
	return l, nil
}

// expressions returns those of earlier imports with the given ones, and notes them all.
// It refuses to go on without one that it could not keep.
func (l *ledger) expressions(given []string) ([]string, error) {
	var literal, digests []string
	for _, expression := range given {
		if !withhold.IsShape(expression) {
			literal = append(literal, expression)
			digests = append(digests, withhold.Digest(expression))
		} else if !slices.Contains(l.Redact, expression) {
			l.Redact = append(l.Redact, expression)
		}
	}
	if slices.ContainsFunc(l.Unsaid, func(digest string) bool { return !slices.Contains(digests, digest) }) {
		return nil, errors.New("the suite was imported with a --redact that spells out what it masks, " +
			"and so was not stored; give it again")
	}
	l.Unsaid = digests
	return slices.Concat(literal, l.Redact), nil
}

// shortKey is enough to tell apart the conversations that a suite can hold.
func shortKey(key string) string { return key[:16] }

// keysOf returns the key of a conversation after each of its exchanges. It goes by the opening and the user's
// further words, as people edit all else in a case.
func keysOf(exchanges []*exchange) []string {
	key := openingKey(exchanges[0].messages)
	keys := []string{shortKey(key)}
	for _, x := range exchanges[1:] {
		next, _ := x.sequel() // linking has made sure that there is one
		key = followedBy(key, userKey(next.user))
		keys = append(keys, shortKey(key))
	}
	return keys
}

// note adds conversations, which the loader has not yet compared with each other.
func (l *ledger) note(chains []chain, from *loader) error {
	for _, c := range chains {
		exchanges, err := from.load(c)
		if err != nil {
			return err
		}
		l.Conversations = append(l.Conversations, keysOf(exchanges)...)
		l.Masked = l.Masked || len(from.found[c[0]]) > 0
	}
	return nil
}

func (l *ledger) write(suite string) error {
	if _, isFile := output.Older(suite); !isFile {
		return nil
	}
	l.Version = ledgerVersion
	slices.Sort(l.Conversations)
	l.Conversations = slices.Compact(l.Conversations)
	return output.Write(ledgerPath(suite), func(w io.Writer) error { return jsonx.Print(w, l) })
}
