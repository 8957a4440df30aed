// Package mockmodel is a stand-in for a language model that calls tools, as an [net/http.Handler] for four APIs,
// streamed or not: OpenAI's Chat Completions and Responses, Anthropic's Messages and Gemini's generateContent.
//
// It is not a language model. It sees only the request, ranks the offered tools by the words that they share with
// the prompt, and fills arguments from the prompt by their schemas. The same request always gets the same answer.
//
// It searches for tools in two ways. On Responses and Messages it plays the provider's own search, and calls a
// deferred tool only once that has found it. On every API it calls a function search_tools(query), at most once for
// each user message, if no other tool on offer fits.
package mockmodel

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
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
	tools map[*wire.API]*memo[*offered]
	// stored holds conversations by response id, for previous_response_id.
	stored memo[conversation]

	mutex sync.Mutex
	seen  map[uint64]uint64
}

// New returns the mock, which is safe for concurrent use. options may be nil. It serves any path that ends in
// /chat/completions, /responses, /v1/messages, /models/NAME:generateContent, /models/NAME:streamGenerateContent
// or /models.
func New(options *Options) http.Handler {
	s := &server{Options: *cmp.Or(options, &Options{}), seen: map[uint64]uint64{}}
	s.tools = map[*wire.API]*memo[*offered]{}
	for _, api := range apis.All {
		s.tools[api] = new(memo[*offered])
	}
	return s
}

// conversation is what a later request may continue: its messages, and the tools that its searches found.
type conversation struct {
	messages []wire.Message
	loaded   []string
	tools    []string
}

const modelList = `{"object":"list","data":[` +
	`{"id":"mock","object":"model","created":1700000000,"owned_by":"tooltrial"}]}`

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	api, path := apis.AtURL(r.URL.Path)
	var refusal *wire.Refusal
	switch {
	case api == nil && r.Method == http.MethodGet && strings.HasSuffix(path, "/models"):
		_, _ = io.WriteString(w, modelList)
	case api == nil && r.Method == http.MethodPost && apis.SideAt(path) != nil:
		refusal = serveSide(w, r, apis.SideAt(path))
	case api == nil:
		message := "Unknown request URL: " + r.Method + " " + r.URL.Path
		refusal = &wire.Refusal{Status: http.StatusNotFound, Code: "unknown_url", Message: message}
	case r.Method != http.MethodPost:
		const message = "Only POST requests are accepted."
		refusal = &wire.Refusal{Status: http.StatusMethodNotAllowed, Code: "method_not_supported", Message: message}
	default:
		refusal = s.serve(w, r, api)
	}
	if refusal != nil {
		w.WriteHeader(refusal.Status)
		_, _ = w.Write(cmp.Or(api, apis.Common).WriteError(refusal))
	}
}

func (s *server) serve(w http.ResponseWriter, r *http.Request, api *wire.API) *wire.Refusal {
	var text strings.Builder
	text.Grow(int(min(max(r.ContentLength, 0), 1<<20)))
	if _, err := io.Copy(&text, http.MaxBytesReader(w, r.Body, wire.MaxBody)); err != nil {
		message := fmt.Sprintf("Request too large: the limit is %d MiB.", wire.MaxBody>>20)
		return &wire.Refusal{Status: http.StatusRequestEntityTooLarge, Code: "request_too_large", Message: message}
	}
	request := api.Receive(r.URL.Path, text.String())
	in, refusal := s.readRequest(api, request)
	if refusal != nil {
		return refusal
	}
	tools, refusal := s.admit(in)
	if refusal != nil {
		return refusal
	}
	hash := xxhash.Sum64String(request)
	luck := s.draw(hash)
	select {
	case <-time.After(luck.latency):
	case <-r.Context().Done():
		return nil
	}
	if refusal := luck.refusal(w); refusal != nil {
		return refusal
	}
	out := s.answer(in, tools, luck)
	stamp(out, hash, len(request)-hiddenBytes(out, tools))
	if in.Stores {
		s.store(out)
	}
	write(w, out, luck.cut)
	return nil
}

// readRequest also puts in front of the messages the stored conversation that they continue.
func (s *server) readRequest(api *wire.API, request string) (*wire.Incoming, *wire.Refusal) {
	in, err := api.Read(request)
	if err != nil {
		return nil, wire.Invalid("", "", "We could not parse the JSON body of your request.")
	}
	if in.Previous == "" {
		return in, nil
	}
	// Each API has a prefix of its own before an answer's id.
	_, id, _ := strings.Cut(in.Previous, "_")
	earlier, found := s.stored.get(id)
	if !found {
		return nil, wire.Invalid("previous_response_not_found", "previous_response_id",
			"Previous response with id '%s' not found.", in.Previous)
	}
	instructions, added := splitInstructions(in)
	in.Messages = slices.Concat(instructions, earlier.messages, added)
	in.Search.Loaded = slices.Concat(earlier.loaded, in.Search.Loaded)
	if len(in.Tools) == 0 {
		in.Tools = earlier.tools
	}
	return in, nil
}

// splitInstructions parts off a request's system prompt, which a stored conversation does not keep.
func splitInstructions(in *wire.Incoming) (instructions, rest []wire.Message) {
	if in.Instructed {
		return in.Messages[:1], in.Messages[1:]
	}
	return nil, in.Messages
}

// stamp gives an answer its ids and its usage.
func stamp(out *wire.Outgoing, hash uint64, requestBytes int) {
	// A guess, which spares every run the tokenizer's start-up.
	const bytesPerToken = 4
	out.ID = wire.MockPrefix + strconv.FormatUint(hash, 36)
	out.Usage = wire.Usage{Prompt: requestBytes/bytesPerToken + 1, Completion: len(out.Text)/bytesPerToken + 1}
	for i := range out.Calls {
		call := &out.Calls[i]
		call.ID = "call_" + strconv.FormatUint(hash+uint64(i), 36)
		out.Usage.Completion += (len(call.Name) + len(call.Arguments)) / bytesPerToken
	}
}

// store keeps a conversation. Its texts are copied, as they would hold on to the whole request.
func (s *server) store(out *wire.Outgoing) {
	const overhead = 200
	var kept conversation
	size := 0
	clone := strings.Clone
	_, messages := splitInstructions(out.To)
	for _, m := range append(messages, wire.Message{Role: "assistant", Text: out.Text, Calls: out.Calls}) {
		copied := wire.Message{Role: clone(m.Role), Text: clone(m.Text), CallID: clone(m.CallID)}
		for _, c := range m.Calls {
			call := wire.Call{ID: clone(c.ID), Name: clone(c.Name), Arguments: clone(c.Arguments)}
			copied.Calls = append(copied.Calls, call)
		}
		kept.messages = append(kept.messages, copied)
		size += len(m.Text) + overhead
	}
	for _, name := range loaded(out) {
		kept.loaded = append(kept.loaded, clone(name))
		size += len(name)
	}
	for _, definition := range out.To.Tools {
		if out.To.KeepsTools {
			kept.tools = append(kept.tools, clone(definition))
			size += len(definition)
		}
	}
	s.stored.put(out.ID, kept, size)
}

func write(w http.ResponseWriter, out *wire.Outgoing, cut bool) {
	if !out.To.Stream {
		body := out.To.API.WriteReply(out)
		if cut {
			body = body[:len(body)/2]
		}
		_, _ = io.WriteString(w, body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	events := out.To.API.WriteStream(out)
	if cut {
		events = events[:max(1, len(events)/2-1)]
	}
	for _, event := range events {
		_, _ = io.WriteString(w, event)
		_ = http.NewResponseController(w).Flush()
	}
}
