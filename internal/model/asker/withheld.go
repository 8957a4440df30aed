package asker

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// A question's parameters hold placeholders for what is withheld, and are recorded so. This file
// puts the real values back, to send them.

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
