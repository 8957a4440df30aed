package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// arrival is a request that waits for its response. Its API is nil where it is to no model's endpoint.
type arrival struct {
	sent.Arrival
	// line is its method and path.
	line     string
	response chan Response
	// gone is closed when the program has stopped waiting.
	gone <-chan struct{}
	// unarmed is set for a program's last request where none offered a tool, and says so.
	unarmed *conversation.Failure
}

func (l *launch) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, isOurs := strings.CutPrefix(r.URL.Path, l.secretPath)
	if !isOurs {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
	if server, isMCP := strings.CutPrefix(path, stubPath); isMCP && l.session != nil {
		l.session.stub.serve(w, r, server, body)
		return
	}
	if l.session != nil {
		body = l.session.withPlainHome(body)
	}
	a := &arrival{line: r.Method + " " + path, response: make(chan Response, 1), gone: r.Context().Done()}
	a.Arrival = sent.Arrival{Header: r.Header, Prompt: l.prompt, Started: l.started}
	if err != nil {
		a.line += fmt.Sprintf(", cut off or larger than %d MiB", wire.MaxBody>>20)
	} else if api := apiAt(path); api != nil && r.Method == http.MethodPost {
		a.API = api
		a.Document = api.Receive(path, string(body))
	}
	select {
	case l.arrivals <- a:
	case <-l.closed:
		return
	}
	select {
	case response := <-a.response:
		response.write(w)
	case <-l.closed:
	}
}

// apiAt also takes a path that lacks its /v1, which some libraries expect to find in the base URL.
func apiAt(path string) *wire.API {
	api, _ := apis.AtURL(path)
	unversioned, _ := apis.AtURL("/v1" + path)
	return cmp.Or(api, unversioned, apis.SideAt(path))
}

func (r Response) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if wire.IsStream(r.Body) {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	w.WriteHeader(r.Status)
	_, _ = io.WriteString(w, r.Body) // the program may have gone
}

// offersTools tells a request that is judged from a side request.
func (a *arrival) offersTools() bool {
	if a.API == nil || a.API.IsSide() {
		return false
	}
	offers := func(path string) bool { return gjson.Get(a.Document, path).Exists() }
	return slices.ContainsFunc([]string{"tools.0", "functions.0", `input.#(type=="additional_tools")`}, offers)
}

// continues reports whether a request goes on from an earlier reply, whose tools it need not list again.
func (a *arrival) continues() bool {
	if a.API == nil || a.API.IsSide() {
		return false
	}
	in, err := a.API.Read(a.Document)
	isResult := func(m wire.Message) bool { return m.Role == "tool" }
	return err == nil && (in.Previous != "" || slices.ContainsFunc(in.Messages, isResult))
}

// reply answers a request as a model would.
func (a *arrival) reply(text string, calls ...wire.Call) Response {
	in, err := a.API.Read(a.Document)
	if err != nil {
		return refusal(a.API, err.Error())
	}
	out := &wire.Outgoing{To: in, ID: "tooltrial" + stable.Hash(a.Document), Text: text, Calls: calls}
	if in.Stream {
		return Response{http.StatusOK, strings.Join(a.API.WriteStream(out), "")}
	}
	return Response{http.StatusOK, a.API.WriteReply(out)}
}

func refusal(api *wire.API, message string) Response {
	refused := &wire.Refusal{Status: http.StatusNotFound, Code: "not_passed_on", Message: "tooltrial: " + message}
	return Response{refused.Status, string(api.WriteError(refused))}
}

// side is a side request's response, which every launch that makes the same request gets.
type side struct {
	once     sync.Once
	response Response
	err      error
}

func (l *launch) serveSide(ctx context.Context, a *arrival) error {
	if len(l.sides)+len(l.strays) >= maxSideRequests {
		return l.failure(fmt.Sprintf("made %d requests that offer no tool", maxSideRequests))
	}
	if a.API == nil {
		l.strays = append(l.strays, a.line)
		a.response <- refusal(apis.Common, a.line+" is not passed on")
		return nil
	}
	l.sides = append(l.sides, a)
	request, err := l.reader.Read(a.Arrival, sent.AnyRandom, nil)
	if err != nil {
		return l.failure("made a request that cannot be passed on: " + err.Error())
	}
	stored := request.Stored
	stored.Dates = nil
	content, _ := jsonx.Marshal(stored) // it was read from JSON
	found, _ := l.Program.sides.LoadOrStore(stable.Hash(l.prompt, string(content)), new(side))
	s := found.(*side)
	s.once.Do(func() { s.response, s.err = l.Host.AskSide(ctx, request, l.prompt) })
	if s.err != nil {
		return s.err
	}
	response := s.response
	if reply, _ := a.API.Decode(response.Status, response.Body); reply != nil && reply.Waits() && !l.runsOwnLoop() {
		response = a.reply(cmp.Or(reply.Text, dismissal))
	}
	a.response <- response
	return nil
}

// answer gives a waiting request the model's reply, and returns the next as [launch.next] does.
func (l *launch) answer(ctx context.Context, waiting *arrival, body string) (*arrival, error) {
	for {
		gaveUp := waiting.isGone()
		waiting.response <- Response{http.StatusOK, body}
		next, err := l.next(ctx, l.Timeout)
		// A program whose patience is shorter than the model's time asks the same again.
		if !gaveUp || next == nil || next.Document != waiting.Document {
			return next, err
		}
		waiting = next
	}
}

func (a *arrival) isGone() bool {
	select {
	case <-a.gone:
		return true
	default:
		return false
	}
}

func (l *launch) runsOwnLoop() bool { return l.RunTools && l.session == nil }
