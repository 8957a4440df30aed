// Package testkit holds what the Ginkgo specs of several packages share.
package testkit

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

// Must returns a value, and fails the spec on an error.
func Must[T any](value T, err error) T {
	ginkgo.GinkgoHelper()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	return value
}

// Root returns a path in the repository.
func Root(parts ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, parts...)...)
}

// Shared returns a path among the third-party data beside the repository, and skips the spec where that is absent.
func Shared(parts ...string) string {
	path := Root(append([]string{"..", "shared"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		name := filepath.Join(parts...)
		ginkgo.Skip("third-party data is not in the repository, and ../shared/" + name + " is absent")
	}
	return path
}

// Temp returns a path in a folder that lasts as long as the spec.
func Temp(name string) string { return filepath.Join(ginkgo.GinkgoT().TempDir(), name) }

// Write makes a temporary file, and returns its path.
func Write(name, text string) string {
	path := Temp(name)
	gomega.Expect(os.WriteFile(path, []byte(text), 0o600)).To(gomega.Succeed())
	return path
}

// Read returns a file's text.
func Read(path string) string {
	ginkgo.GinkgoHelper()
	return string(Must(os.ReadFile(path)))
}

// Suite parses a suite in YAML.
func Suite(text string) *suites.Suite {
	ginkgo.GinkgoHelper()
	return Must(suites.Parse("suite.yaml", []byte(text), nil))
}

// Server is a server on loopback that lasts as long as the spec, and keeps what it is sent.
type Server struct {
	// URL is the base URL of its API.
	URL string

	mutex    sync.Mutex
	requests []string
}

// Serve starts a server.
func Serve(handler http.Handler) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mutex.Lock()
		s.requests = append(s.requests, string(body))
		s.mutex.Unlock()
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		handler.ServeHTTP(w, r)
	}))
	ginkgo.DeferCleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Requests returns the bodies that have come so far.
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// Answering is a handler that makes each body from the request's.
func Answering(answer func(request string) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, answer(string(body)))
	})
}

// InTurn is a handler that gives these bodies in turn, and then the last one for ever.
func InTurn(bodies ...string) http.Handler {
	var mutex sync.Mutex
	return Answering(func(string) string {
		mutex.Lock()
		defer mutex.Unlock()
		body := bodies[0]
		if len(bodies) > 1 {
			bodies = bodies[1:]
		}
		return body
	})
}

// Says is a chat completion with a text.
func Says(text string) string {
	return `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":` + jsonx.Quote(text) + `}}]}`
}

// Calls is a chat completion with calls, each written as a name, a space and its arguments.
func Calls(calls ...string) string {
	entries := make([]string, len(calls))
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		entries[i] = fmt.Sprintf(`{"id":"c%d","type":"function","function":{"name":%s,"arguments":%s}}`,
			i, jsonx.Quote(name), jsonx.Quote(arguments))
	}
	return `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[` +
		strings.Join(entries, ",") + `]}}]}`
}
