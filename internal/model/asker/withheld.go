package asker

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// A question's parameters hold placeholders for what is withheld, and are recorded so. This file
// puts the real values back: to send them, and to find the exchanges that were recorded with them.

type params = map[string]json.RawMessage

// filling holds real values of some parameters, and what stands for them in a question.
type filling struct{ real, shown params }

// newFilling keeps those of the parameters that have something withheld.
func newFilling(real params) filling {
	f := filling{real: params{}, shown: params{}}
	for name, shown := range withhold.Params(real) {
		if !bytes.Equal(shown, real[name]) {
			f.real[name] = real[name]
			f.shown[name] = shown
		}
	}
	return f
}

// fill returns the question with the real values in the place of their own placeholders.
func (f filling) fill(q Question) Question {
	if len(f.real) == 0 {
		return q
	}
	request := *q.Request
	request.Params = maps.Clone(q.Params)
	for name, shown := range f.shown {
		if bytes.Equal(shown, q.Params[name]) {
			request.Params[name] = f.real[name]
		}
	}
	q.Request = &request
	return q
}

// olderFillings returns the real values that the recording holds for a question's placeholders.
// Earlier releases stored and hashed those.
func (a *Asker) olderFillings(q Question) []filling {
	var names []string
	for name, value := range q.Params {
		if bytes.Contains(value, []byte(withhold.Placeholder)) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	scan := sync.OnceValue(func() []filling {
		var found []filling
		for _, set := range a.recording.Settings(q.Model.Name, names) {
			if older := newFilling(set); len(older.real) > 0 {
				found = append(found, older)
			}
		}
		return found
	})
	once, _ := a.older.LoadOrStore(q.Model.Name+"\x00"+strings.Join(names, "\x00"), scan)
	return once.(func() []filling)()
}

// asRecorded returns the question as the recording knows it, or will.
func (a *Asker) asRecorded(q Question) *recording.Question {
	current := a.Outline(q)
	fillings := a.olderFillings(q)
	if len(fillings) == 0 || a.recording.Has(current.Key()) {
		return current
	}
	// The given values also find a parameter that a request holds in another form, as it may `text`.
	for _, f := range slices.Concat(fillings, []filling{a.servers[q.Model.Name].given}) {
		if older := a.Outline(f.fill(q)); a.recording.Has(older.Key()) {
			return older
		}
	}
	return current
}

// gap says why the recording lacks a question, without quoting the real values that it may hold.
func (a *Asker) gap(q Question) string {
	const quoted = 60 // as much of a value as Gap quotes
	text := a.recording.Gap(a.asRecorded(q))
	for _, f := range a.olderFillings(q) {
		for name, real := range f.real {
			shown := phrase.Clip(string(f.shown[name]), quoted)
			text = strings.ReplaceAll(text, phrase.Clip(string(real), quoted), shown)
		}
	}
	return text
}
