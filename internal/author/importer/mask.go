package importer

import (
	"bytes"
	"net/http"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// redact masks what --redact names.
func (x *exchange) redact(masks withhold.Redactor) {
	if masks.Idle() {
		return
	}
	masks.KeepAddresses = slices.ContainsFunc(x.set.tools, func(d *tool.Definition) bool {
		return bytes.Contains(d.Parameters, []byte(`"format":"email"`))
	})
	for i := range x.messages {
		redactMessage(&x.messages[i], masks)
	}
	x.rewriteReply(masks.Text)
}

func redactMessage(m *wire.Message, masks withhold.Redactor) {
	m.Text = masks.Text(m.Text)
	m.Name = masks.Plain(m.Name)
	m.Media = masks.Value(m.Media)
	m.CallID = masks.Plain(m.CallID)
	for i := range m.Calls {
		call := &m.Calls[i]
		call.ID = masks.Plain(call.ID)
		call.Name = masks.Plain(call.Name)
		call.Arguments = masks.Text(call.Arguments)
	}
	for i, id := range m.FreeForm {
		m.FreeForm[i] = masks.Plain(id)
	}
}

// rewriteReply makes the reply anew, without the reasoning and the echoes of the original.
func (x *exchange) rewriteReply(change func(string) string) {
	x.answer = client.NewAnswer(x.api(), http.StatusOK, x.answer.Reply.Rewrite(x.api(), change))
}

// eachText passes all that was said in a request through change.
func (x *exchange) eachText(change func(string) string) {
	for i := range x.messages {
		m := &x.messages[i]
		m.Text = change(m.Text)
		m.Media = m.Media.MapStrings(change)
		for j := range m.Calls {
			m.Calls[j].Arguments = change(m.Calls[j].Arguments)
		}
	}
}

// loader gives conversations with stand-ins for their credentials. A password that only a later call names as one
// must go from the first prompt too, so this cannot be done as each exchange is read.
type loader struct {
	store *spool
	known withhold.Secrets
	// elsewhere holds the distinctive credentials of all the conversations that are kept.
	elsewhere map[string]withhold.Credential
	// found holds a conversation's credentials by its first entry, once it has been loaded.
	found map[*entry][]withhold.Credential
}

func newLoader(store *spool, known withhold.Secrets) *loader {
	return &loader{store: store, known: known, found: map[*entry][]withhold.Credential{}}
}

// learn looks through the conversations that are kept, since one may repeat what only another shows to be secret.
func (l *loader) learn(chains []chain) error {
	elsewhere := map[string]withhold.Credential{}
	for _, c := range chains {
		if _, err := l.load(c); err != nil {
			return err
		}
		for _, credential := range l.found[c[0]] {
			if credential.Distinctive() {
				elsewhere[credential.Value] = credential
			}
		}
	}
	if len(elsewhere) > 0 {
		l.elsewhere = elsewhere
		clear(l.found)
	}
	return nil
}

func (l *loader) load(c chain) ([]*exchange, error) {
	originals, err := l.store.loadChain(c)
	if err != nil {
		return nil, err
	}
	if _, scanned := l.found[c[0]]; !scanned {
		l.found[c[0]] = l.scan(originals)
	}
	if len(l.found[c[0]]) == 0 {
		return originals, nil
	}
	masked, err := l.withStandIns(c, false)
	failsAlike := func(a, b *exchange) bool { return (a.fault() == "") == (b.fault() == "") }
	if err != nil || slices.EqualFunc(originals, masked, failsAlike) {
		return masked, err
	}
	return l.withStandIns(c, true)
}

func (l *loader) scan(exchanges []*exchange) []withhold.Credential {
	finder := withhold.Finder{Known: l.known, Elsewhere: l.elsewhere}
	scan := func(text string) string {
		finder.Scan(text)
		return text
	}
	for _, x := range exchanges {
		x.eachText(scan)
		x.answer.Reply.ChangedBy(scan)
	}
	return finder.Found
}

func (l *loader) withStandIns(c chain, keepShape bool) ([]*exchange, error) {
	exchanges, err := l.store.loadChain(c)
	standIns := withhold.NewStandIns(l.found[c[0]], keepShape)
	for _, x := range exchanges {
		x.eachText(standIns.Text)
		x.rewriteReply(func(text string) string {
			if tool.Find(x.set.tools, text) != nil {
				return text // a password may be a word of a tool's name
			}
			return standIns.Text(text)
		})
	}
	return exchanges, err
}

// counts returns how many distinct credentials of each kind the conversations held.
func (l *loader) counts(chains []chain) map[string]int {
	var all []withhold.Credential
	for _, c := range chains {
		all = append(all, l.found[c[0]]...)
	}
	return withhold.CountKinds(all)
}
