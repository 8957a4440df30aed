// Package proxy records an application's traffic with a model, and serves it again.
package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/recording"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Proxy is a handler that records or replays. It must be closed.
type Proxy struct {
	file *recording.File
	// upstream is nil in a replay.
	upstream  *url.URL
	transport *http.Transport
	warn      func(format string, args ...any)

	mutex sync.Mutex
	// draws holds the next number for each request that has come before.
	draws map[string]int
	lost  error
}

// Record returns a proxy that passes every request to upstream, and adds the model's answers to a recording.
func Record(upstream, path string, warn func(format string, args ...any)) (*Proxy, error) {
	p := &Proxy{warn: warn, draws: map[string]int{}, transport: client.NewTransport()}
	var err error
	if p.upstream, err = client.ParseAddress(upstream); err != nil {
		return nil, fmt.Errorf("--upstream: %w", err)
	}
	p.file, err = recording.Extend(path)
	return p, err
}

// Replay returns a proxy that answers from recordings, and opens no connection.
func Replay(paths []string, warn func(format string, args ...any)) (*Proxy, error) {
	file, err := recording.Open(paths...)
	return &Proxy{file: file, warn: warn, draws: map[string]int{}}, err
}

// Close finishes the recording. It returns the reason if an answer could not be stored.
func (p *Proxy) Close() error {
	if p.upstream == nil {
		return p.file.Close()
	}
	p.transport.CloseIdleConnections()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, err := p.file.Finish(false)
	return errors.Join(p.lost, err)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api, known := wire.APIOf(r.URL.Path)
	if !known || r.Method != http.MethodPost {
		p.pass(w, r, nil)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
	if err != nil {
		p.refuse(w, http.StatusRequestEntityTooLarge, "request_too_large", fmt.Sprintf("the request is cut off, or larger than the limit of %d MiB", wire.MaxBody>>20))
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	secrets := p.secretsOf(r, body)
	q, err := recording.Canonical(api, []byte(secrets.Mask(string(body))))
	switch {
	case err != nil:
		p.warn("a request is not plain JSON, so it is not in the recording")
		p.pass(w, r, nil)
	case p.upstream == nil:
		p.replay(w, q)
	default:
		p.pass(w, r, &witness{proxy: p, question: q, secrets: secrets, start: time.Now()})
	}
}

// secretsOf returns the credentials in a request: its key, and those of hosted tools.
func (p *Proxy) secretsOf(r *http.Request, body []byte) client.Secrets {
	values := slices.Concat(r.Header.Values("Authorization"), r.Header.Values("Api-Key"), r.Header.Values("X-Api-Key"), r.Header.Values("X-Goog-Api-Key"))
	if bytes.Contains(body, []byte(`"server_label"`)) {
		for _, value := range gjson.GetBytes(body, "[tools.#.authorization,tools.#.headers.@values]|@flatten:{\"deep\":true}").Array() {
			values = append(values, value.Str)
		}
	}
	keys := strings.Fields(strings.Join(values, " "))
	if p.upstream != nil {
		keys = client.SecretsOf(p.upstream, keys...)
	}
	return client.SecretsOf(r.URL, keys...)
}

func (p *Proxy) refuse(w http.ResponseWriter, status int, code, message string) {
	p.warn("%s", message)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(wire.ErrorBody("tooltrial_proxy", code, "", message))
}

// pass forwards a request to the upstream, whatever host the request itself names. seen may be nil.
func (p *Proxy) pass(w http.ResponseWriter, r *http.Request, seen *witness) {
	if p.upstream == nil {
		p.refuse(w, http.StatusNotFound, "not_recorded", "a recording answers only JSON posted to /chat/completions and /responses")
		return
	}
	forward := httputil.ReverseProxy{Rewrite: p.rewrite, Transport: p.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			p.refuse(w, http.StatusBadGateway, "bad_gateway", fmt.Sprintf("%s: %v", client.Shown(p.upstream), err))
		},
		ModifyResponse: func(response *http.Response) error {
			if seen != nil {
				seen.ReadCloser, seen.status, response.Body = response.Body, response.StatusCode, seen
			}
			return nil
		}}
	forward.ServeHTTP(w, r)
}

// rewrite takes the proxy's base URL to stand for the upstream's, with or without its /v1.
func (p *Proxy) rewrite(r *httputil.ProxyRequest) {
	if base := p.upstream.Path; base != "" {
		path, found := strings.CutPrefix(r.In.URL.Path, base+"/")
		if !found {
			path = strings.TrimPrefix(r.In.URL.Path, "/v1/")
		}
		r.Out.URL.Path, r.Out.URL.RawPath = path, ""
	}
	r.SetURL(p.upstream)
	// The transport then asks for the one compression that it can undo for the recording.
	r.Out.Header.Del("Accept-Encoding")
}

func (p *Proxy) store(q *recording.Question, answer *client.Answer) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	first := q.Key()
	for q.Draw = p.draws[first]; p.file.Has(q.Key()); {
		q.Draw++
	}
	p.draws[first] = q.Draw
	if err := p.file.Store(q, answer); err != nil {
		p.warn("%v", err)
		p.lost = err
	}
}

func (p *Proxy) replay(w http.ResponseWriter, q *recording.Question) {
	first := q.Key()
	p.mutex.Lock()
	if q.Draw = p.draws[first]; p.file.Has(first) {
		p.draws[first]++
	}
	p.mutex.Unlock()
	answer, err := p.file.Answer(q.Key())
	switch {
	case err != nil:
		p.refuse(w, http.StatusInternalServerError, "", err.Error())
	case answer == nil && q.Draw > 0:
		p.refuse(w, http.StatusNotFound, "not_recorded", "this request has come more often than it was recorded; restart the proxy to replay from the start")
	case answer == nil:
		p.refuse(w, http.StatusNotFound, "not_recorded", "not in the recording: "+p.file.Gap(q)+". Run the proxy with --upstream and --record to add it")
	default:
		if w.Header().Set("Content-Type", "application/json"); wire.IsStream(answer.Body) {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		w.WriteHeader(answer.Status)
		_, _ = io.WriteString(w, p.file.Echo(q.API, answer.Body, q.Tools))
	}
}
