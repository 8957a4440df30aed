package importer

import (
	"context"
	"errors"
	"regexp"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/suites"
)

// extend adds cases. The suite is replaced last, so that a failure leaves them to be added again.
func (j *Job) extend(ctx context.Context, old *existing, cases []chain, from *loader, summary *Summary) error {
	if len(cases) == 0 {
		return nil
	}
	text, added, err := old.withChains(cases, from, summary)
	if errors.Is(err, suitewriter.ErrTooLarge) {
		return errLargeSuite
	}
	if err != nil {
		return err
	}
	summary.Failing, err = record(ctx, j.Record, &suites.Suite{Cases: added}, cases, from)
	if err != nil {
		return err
	}
	if err := old.Replace(text); err != nil {
		return err
	}
	summary.Cases = len(cases)
	return nil
}

var anchor = regexp.MustCompile(`&([\w-]+)`)

// withChains returns the suite's text with further cases. Tools that the suite lacks go into the new cases alone,
// so that each old case offers what it did.
func (old *existing) withChains(chains []chain, from *loader, summary *Summary) ([]byte, []*suites.Case, error) {
	w := newWriter(old.Suite.Tools, summary)
	w.ids = old.IDs()
	systems := map[string]bool{}
	for _, c := range old.Suite.Cases {
		systems[c.System] = true
	}
	for _, found := range anchor.FindAllSubmatch(old.Text, -1) {
		w.anchors[string(found[1])] = 1
	}
	cases, err := w.draftAll(chains, from)
	if err != nil {
		return nil, nil, err
	}
	// A prompt that other cases have, or that comes with other tools, is another agent's and not an older version.
	hasOwnSystem := func(c drafted) bool {
		return c.system.Text != old.Suite.System && (old.Suite.System == "" || c.foreign || systems[c.system.Text])
	}
	for _, c := range cases {
		if c.system.Text != old.Suite.System && !hasOwnSystem(c) {
			summary.Changed["the suite's system prompt takes the place of the logged one"] += c.exchanges
		}
	}
	return old.With(&w.Document, w.caseList(cases, hasOwnSystem))
}
