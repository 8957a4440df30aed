package proxy

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (p *Proxy) replay(w http.ResponseWriter, q *recording.Question) {
	first := q.Key()
	p.mutex.Lock()
	q.Draw = p.draws[first]
	if p.file.Has(first) {
		p.draws[first]++
	}
	p.mutex.Unlock()
	answer, err := p.file.Answer(q.Key())
	switch {
	case err != nil:
		p.refuse(w, http.StatusInternalServerError, "", err.Error())
	case answer == nil && q.Draw > 0:
		p.refuse(w, http.StatusNotFound, "not_recorded",
			"this request has come more often than it was recorded; restart the proxy to replay from the start")
	case answer == nil:
		p.refuse(w, http.StatusNotFound, "not_recorded",
			"not in the recording: "+p.file.Gap(q)+". Run the proxy with --upstream and --record to add it")
	default:
		w.Header().Set("Content-Type", "application/json")
		if wire.IsStream(answer.Body) {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		w.WriteHeader(answer.Status)
		_, _ = io.WriteString(w, p.file.Echo(q.API, answer.Body, q.Tools))
	}
}

// asRecorded returns q, or its form in an older recording: one that kept the sender's ids, or that also masked only
// the usual headers' keys and hosted tools'.
func (p *Proxy) asRecorded(q *recording.Question, r *http.Request, body, clean string) *recording.Question {
	if p.file.Has(q.Key()) {
		return q
	}
	var values []string
	for _, name := range []string{"Authorization", "Api-Key", "X-Api-Key", "X-Goog-Api-Key"} {
		values = slices.Concat(values, r.Header.Values(name))
	}
	const hosted = `[tools.#.authorization,tools.#.headers.@values]|@flatten:{"deep":true}`
	for _, value := range gjson.Get(body, hosted).Array() {
		values = append(values, value.Str)
	}
	secrets := withhold.SecretsOf(r.URL, strings.Fields(strings.Join(values, " "))...)
	for _, form := range []string{clean, secrets.Mask(body)} {
		if older, err := recording.Canonical(q.API, []byte(form)); err == nil && p.file.Has(older.Key()) {
			return older
		}
	}
	return q
}
