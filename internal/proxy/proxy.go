// Package proxy records an application's traffic with a model, and serves it again.
//
// It assumes one upstream, which the user names. Requests and replies pass unchanged; only the copy that is stored is
// unpacked, and has its credentials and its sender's ids taken out.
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
	"strings"
	"sync"
	"time"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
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
	address, err := client.ParseAddress(upstream)
	if err != nil {
		return nil, fmt.Errorf("--upstream: %w", err)
	}
	file, err := recording.Extend(path)
	return &Proxy{
		file:      file,
		upstream:  address,
		transport: client.NewTransport(),
		warn:      warn,
		draws:     map[string]int{},
	}, err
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
	api, _ := apis.AtURL(r.URL.Path)
	if api == nil || r.Method != http.MethodPost {
		p.pass(w, r, nil)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
	if err != nil {
		message := fmt.Sprintf("the request is cut off, or larger than the limit of %d MiB", wire.MaxBody>>20)
		p.refuse(w, http.StatusRequestEntityTooLarge, "request_too_large", message)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	text, unpackErr := traffic.Unpack(body, r.Header.Get("Content-Encoding"))
	text = api.Receive(r.URL.Path, text)
	clean, secrets := withhold.Request(text, r.Header, r.URL, p.upstream)
	q, err := recording.Canonical(api, []byte(sent.Anonymous(clean)))
	err = errors.Join(unpackErr, err)
	switch {
	case err != nil:
		p.warn("a request is not plain JSON, so it is not in the recording")
		p.pass(w, r, nil)
	case p.upstream == nil:
		p.replay(w, p.asRecorded(q, r, text, clean))
	default:
		p.pass(w, r, &witness{proxy: p, question: q, secrets: secrets, start: time.Now()})
	}
}

func (p *Proxy) refuse(w http.ResponseWriter, status int, code, message string) {
	p.warn("%s", message)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	refusal := wire.Refusal{Kind: "tooltrial_proxy", Code: code, Message: message}
	_, _ = w.Write(refusal.Body())
}

// pass forwards a request to the upstream, whatever host the request itself names. seen may be nil.
func (p *Proxy) pass(w http.ResponseWriter, r *http.Request, seen *witness) {
	if p.upstream == nil {
		p.refuse(w, http.StatusNotFound, "not_recorded",
			"a recording answers only JSON posted to a model's API ("+apis.Choices()+")")
		return
	}
	forward := httputil.ReverseProxy{
		Rewrite:       p.rewrite,
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			p.refuse(w, http.StatusBadGateway, "bad_gateway", fmt.Sprintf("%s: %v", client.Shown(p.upstream), err))
		},
		ModifyResponse: func(response *http.Response) error {
			if seen != nil {
				seen.watch(response)
			}
			return nil
		},
	}
	forward.ServeHTTP(w, r)
}

// rewrite takes the proxy's base URL to stand for the upstream's, with or without its /v1.
func (p *Proxy) rewrite(r *httputil.ProxyRequest) {
	if base := p.upstream.Path; base != "" {
		path, found := strings.CutPrefix(r.In.URL.Path, base+"/")
		if !found {
			path = strings.TrimPrefix(r.In.URL.Path, "/v1/")
		}
		r.Out.URL.Path = path
		r.Out.URL.RawPath = ""
	}
	r.SetURL(p.upstream)
	// The transport then asks for gzip and undoes it, so that the end of a stream shows as it passes.
	r.Out.Header.Del("Accept-Encoding")
}

func (p *Proxy) store(q *recording.Question, answer *client.Answer) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	first := q.Key()
	q.Draw = p.draws[first]
	for p.file.Has(q.Key()) {
		q.Draw++
	}
	p.draws[first] = q.Draw
	if err := p.file.Store(q, answer); err != nil {
		p.warn("%v", err)
		p.lost = err
	}
}
