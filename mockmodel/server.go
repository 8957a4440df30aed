// Package mockmodel is a stand-in for a language model that calls tools, as an
// [net/http.Handler] for Chat Completions and Responses, streamed or not.
//
// It is not a language model. It sees only the request, ranks the offered tools
// by the words that they share with the prompt, and fills arguments from the
// prompt by their schemas. The same request always gets the same answer.
package mockmodel

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// Options adjust the mock. The zero value is a model that ranks tools and never fails.
type Options struct {
	// Script, if set, answers in place of the ranking.
	Script *Script
	// MaxTools is the most tools that a Chat Completions request may offer. 0 sets no limit; OpenAI's is 128.
	MaxTools int
	// AnySchema accepts parameters that OpenAI would refuse, as most other servers do, unless a tool is strict.
	AnySchema bool
	Faults    Faults
}

type server struct {
	Options
	tools memo[*offered]
	// stored holds conversations by response id, for previous_response_id.
	stored memo[[]wire.Message]

	mutex sync.Mutex
	seen  map[uint64]uint64
}

// New returns the mock. It serves any path that ends in /chat/completions,
// /responses or /models, and is safe for concurrent use. options may be nil.
func New(options *Options) http.Handler {
	return &server{Options: *cmp.Or(options, &Options{}), seen: map[uint64]uint64{}}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	api, known := wire.APIOf(r.URL.Path)
	switch {
	case r.Method == http.MethodGet && strings.HasSuffix(strings.TrimRight(r.URL.Path, "/"), "/models"):
		_, _ = io.WriteString(w, `{"object":"list","data":[{"id":"mock","object":"model","created":1700000000,"owned_by":"tooltrial"}]}`)
	case !known:
		(&refusal{status: http.StatusNotFound, code: "unknown_url", message: "Unknown request URL: " + r.Method + " " + r.URL.Path}).write(w)
	case r.Method != http.MethodPost:
		(&refusal{status: http.StatusMethodNotAllowed, code: "method_not_supported", message: "Only POST requests are accepted."}).write(w)
	default:
		if refused := s.serve(w, r, api); refused != nil {
			refused.write(w)
		}
	}
}

func (s *server) serve(w http.ResponseWriter, r *http.Request, api wire.API) *refusal {
	var text strings.Builder
	text.Grow(int(min(max(r.ContentLength, 0), 1<<20)))
	if _, err := io.Copy(&text, http.MaxBytesReader(w, r.Body, wire.MaxBody)); err != nil {
		return &refusal{status: http.StatusRequestEntityTooLarge, code: "request_too_large", message: fmt.Sprintf("Request too large: the limit is %d MiB.", wire.MaxBody>>20)}
	}
	body := text.String()
	in, err := wire.ReadRequest(api, body)
	if err != nil {
		return invalid("", "", "We could not parse the JSON body of your request.")
	}
	if in.Previous != "" {
		earlier, found := s.stored.get(in.Previous)
		if !found {
			return invalid("previous_response_not_found", "previous_response_id", "Previous response with id '%s' not found.", in.Previous)
		}
		in.Messages = append(earlier[:len(earlier):len(earlier)], in.Messages...)
	}
	tools, refused := s.admit(in)
	if refused != nil {
		return refused
	}
	hash := xxhash.Sum64String(body)
	luck := s.draw(hash)
	select {
	case <-time.After(luck.latency):
	case <-r.Context().Done():
		return nil
	}
	if refused := luck.refusal(w); refused != nil {
		return refused
	}
	out := s.answer(in, tools, luck)
	out.ID = wire.MockPrefix + strconv.FormatUint(hash, 36)
	// About four bytes make a token, which spares every run the tokenizer's start-up.
	out.Usage = wire.Usage{Prompt: len(body)/4 + 1, Completion: len(out.Text)/4 + 1}
	for i := range out.Calls {
		out.Calls[i].ID = "call_" + strconv.FormatUint(hash+uint64(i), 36)
		out.Usage.Completion += (len(out.Calls[i].Name) + len(out.Calls[i].Arguments)) / 4
	}
	if api == wire.Responses && in.Params["store"].Type != gjson.False {
		s.store(out)
	}
	write(w, out, luck.cut)
	return nil
}

// store keeps a conversation. Its texts are copied, as they would hold on to the whole request.
func (s *server) store(out *wire.Outgoing) {
	var kept []wire.Message
	size := 0
	for _, m := range append(out.To.Messages, wire.Message{Role: "assistant", Text: out.Text, Calls: out.Calls}) {
		copied := wire.Message{Role: strings.Clone(m.Role), Text: strings.Clone(m.Text), CallID: strings.Clone(m.CallID)}
		for _, c := range m.Calls {
			copied.Calls = append(copied.Calls, wire.Call{ID: strings.Clone(c.ID), Name: strings.Clone(c.Name), Arguments: strings.Clone(c.Arguments)})
		}
		kept, size = append(kept, copied), size+len(m.Text)+200
	}
	s.stored.put(out.ResponseID(), kept, size)
}

func write(w http.ResponseWriter, out *wire.Outgoing, cut bool) {
	if !out.To.Stream {
		body := out.Body()
		if cut {
			body = body[:len(body)/2]
		}
		_, _ = io.WriteString(w, body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	events := out.Events()
	if cut {
		events = events[:max(1, len(events)/2-1)]
	}
	for _, event := range events {
		_, _ = io.WriteString(w, event)
		_ = http.NewResponseController(w).Flush()
	}
}

// memo is a cache of bounded size, which forgets its older half when full.
type memo[T any] struct {
	mutex      sync.RWMutex
	young, old map[string]T
	size       int
}

const memoBytes = 8 << 20

func (m *memo[T]) get(key string) (value T, found bool) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if value, found = m.young[key]; !found {
		value, found = m.old[key]
	}
	return value, found
}

func (m *memo[T]) put(key string, value T, size int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.size += size; m.young == nil || m.size > memoBytes {
		m.old, m.young, m.size = m.young, map[string]T{}, size
	}
	m.young[key] = value
}
