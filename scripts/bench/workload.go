//go:build linux

package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	concurrency = 8
	// key is long enough that tooltrial looks for it in every reply.
	key   = "sk-made-up-0123456789abcdef"
	reply = `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"m",` +
		`"choices":[{"index":0,"finish_reason":"tool_calls","message":` +
		`{"role":"assistant","content":null,"tool_calls":[{"id":"call_1","type":"function",` +
		`"function":{"name":"get_weather","arguments":"{\"city\":\"Paris\"}"}}]}}],` +
		`"usage":{"prompt_tokens":1500,"completion_tokens":16,"total_tokens":1516}}`
)

// The parts of a suite that the reply passes.
const (
	cityParameters = `"parameters":{"type":"object",` +
		`"properties":{"city":{"type":"string","description":"The city's name."}},"required":["city"]}`
	weatherTool      = `{"name":"get_weather","description":"Get the weather in a city.",` + cityParameters + `}`
	distractorFormat = `{"name":"tool_%d","description":"Look up entry %d of a city's register.",` +
		cityParameters + `}`
	caseFormat = `{"id":"c%d","prompt":"Question %d: what is the weather in Paris?",` +
		`"expect":[{"get_weather":{"city":"Paris"}}]}`
)

// suiteOf returns a suite that the reply passes. With a pool of 0, its distractors are the built-in ones.
func suiteOf(cases, pool int) []byte {
	var list, distractors []string
	for i := range cases {
		list = append(list, fmt.Sprintf(caseFormat, i, i))
	}
	for i := range pool {
		distractors = append(distractors, fmt.Sprintf(distractorFormat, i, i))
	}
	if pool == 0 {
		distractors = []string{`"builtin"`}
	}
	return fmt.Appendf(nil, `{"tools":[%s],"distractors":[%s],"cases":[%s]}`,
		weatherTool, strings.Join(distractors, ","), strings.Join(list, ",\n"))
}

// server gives every request the same reply.
type server struct {
	*httptest.Server
	requests, connections, delay atomic.Int64
	// bodies holds each body that comes during a capture.
	bodies atomic.Pointer[sync.Map]
}

func newServer() *server {
	s := &server{}
	s.Server = httptest.NewUnstartedServer(s)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.Start()
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if bodies := s.bodies.Load(); bodies != nil {
		body, _ := io.ReadAll(r.Body)
		bodies.Store(string(body), true)
	}
	_, _ = io.Copy(io.Discard, r.Body)
	time.Sleep(time.Duration(s.delay.Load()))
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, reply)
}

// capture returns the bodies that come while work runs, a line each.
func (s *server) capture(work func()) (lines []byte) {
	s.bodies.Store(new(sync.Map))
	work()
	for body := range s.bodies.Swap(nil).Range {
		lines = fmt.Appendln(lines, body)
	}
	return lines
}
