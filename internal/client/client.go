// Package client is the one way to a model: request bytes out, reply bytes back.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// OpenAI is the address used where none is given.
const OpenAI = "https://api.openai.com/v1"

// Config says where a model is and how patiently to ask it.
type Config struct {
	BaseURL, Key string
	// Handler, if set, is asked in this process, in place of BaseURL.
	Handler http.Handler
	Timeout time.Duration
	Retries int
	// Pace is shared by all the clients of a run.
	Pace *Pace
}

// Client asks one server. It is safe for concurrent use.
type Client struct {
	Config
	requests map[wire.API]*http.Request
	http     *http.Client
	secrets  Secrets
	// reached is set once the server has sent anything.
	reached atomic.Bool
}

// Answer is what came of a request. Exactly one of Reply and Failure is set.
type Answer struct {
	// ID was given to the answer when it first arrived.
	ID                     string
	Status                 int
	Body                   string
	LatencyMS, FirstCallMS float64
	Retries                int
	Imported               bool
	Reply                  *wire.Reply
	Failure                *wire.Failure
	// Stored is set where a recording held the answer before this run.
	Stored bool
}

// NewAnswer decodes what has just arrived, and gives it an id.
func NewAnswer(api wire.API, status int, body string) *Answer {
	a := &Answer{ID: fmt.Sprintf("%016x", rand.Uint64()), Status: status, Body: strings.ToValidUTF8(body, "\uFFFD")}
	a.Reply, a.Failure = wire.Decode(api, status, a.Body)
	return a
}

// Keeps reports whether the answer is the model's, or a refusal of that very request.
func (a *Answer) Keeps() bool { return a.Failure == nil || a.Failure.Class.RefusesRequest() }

// ParseAddress checks a base URL, and takes the path of an endpoint off its end.
func ParseAddress(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the address must start with http:// or https:// and name a host, as in http://127.0.0.1:8080/v1")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	if api, known := wire.APIOf(u.Path); known {
		u.Path = strings.TrimSuffix(u.Path, "/"+api.Path())
	}
	return u, nil
}

// IsOpenAI reports whether an address is OpenAI's own.
func IsOpenAI(u *url.URL) bool { return strings.HasSuffix("."+u.Hostname(), ".api.openai.com") }

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Shown returns an address without the parts that may hold a secret.
func Shown(u *url.URL) string { return u.Scheme + "://" + u.Host + u.Path }

// New returns a client. It opens no connection.
func New(config Config) (*Client, error) {
	c := &Client{Config: config, http: NewHTTP()}
	if config.Handler != nil {
		c.http.Transport, c.BaseURL = handlerTransport{config.Handler}, "http://127.0.0.1/v1"
	}
	base, err := ParseAddress(cmp.Or(c.BaseURL, OpenAI))
	if err != nil {
		return nil, err
	}
	c.BaseURL, c.secrets = Shown(base), SecretsOf(base, c.Key)
	c.requests, err = requestsFor(base, c.Key)
	return c, err
}

// Close releases the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ask sends a request, again while its failure may pass. cost prices an answer, and may be nil.
// An error means that the run was stopped first.
func (c *Client) Ask(ctx context.Context, api wire.API, body []byte, cost func(*Answer) float64) (*Answer, error) {
	for retries := 0; ; retries++ {
		if err := c.Pace.admit(ctx, cost != nil); err != nil {
			return nil, err
		}
		answer, header := c.attempt(ctx, api, body)
		c.Pace.settle(answer, cost)
		answer.Retries = retries
		if answer.Failure == nil {
			return answer, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		delay, again := c.retryAfter(answer.Failure, header, retries)
		if !again {
			return answer, nil
		}
		if answer.Failure.Class == wire.RateLimited || askedDelay(answer.Failure, header) > 0 {
			c.Pace.pause(delay)
		} else if err := c.Pace.sleep(ctx, delay); err != nil {
			return nil, err
		}
	}
}

func (c *Client) attempt(ctx context.Context, api wire.API, body []byte) (*Answer, http.Header) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	start := time.Now()
	response, err := c.send(ctx, api, body)
	if err != nil {
		return &Answer{Failure: c.explain(ctx, err, wire.Unreachable)}, nil
	}
	defer response.Body.Close()
	c.reached.Store(true)
	text, arrivals, err := read(response.Body, start)
	latency := time.Since(start)
	answer := c.secrets.Answer(api, response.StatusCode, text)
	// A stream that has said it is complete stays whole, however its connection ends.
	if err != nil && (errors.Is(err, errOversized) || response.StatusCode < 300 && answer.Failure != nil) {
		return &Answer{Failure: c.explain(ctx, err, wire.BrokenReply)}, nil
	}
	if response.StatusCode/100 == 3 {
		answer.Failure.Message = "the server redirects elsewhere, where the key is not sent; give that address as the base URL"
	}
	answer.LatencyMS = Milliseconds(latency)
	if reply := answer.Reply; reply != nil && reply.Streamed && len(reply.Calls) > 0 {
		answer.FirstCallMS = answer.LatencyMS
		for i := len(arrivals) - 1; i >= 0 && arrivals[i].offset >= reply.FirstCall; i-- {
			answer.FirstCallMS = Milliseconds(arrivals[i].after)
		}
	}
	return answer, response.Header
}

// Milliseconds returns a duration as run files hold it.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (c *Client) explain(ctx context.Context, err error, class wire.Class) *wire.Failure {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err // the outer one quotes the address, query and all
	}
	switch {
	case errors.Is(err, errOversized):
		return &wire.Failure{Class: wire.Oversized, Message: errOversized.Error()}
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &wire.Failure{Class: wire.TimedOut, Message: fmt.Sprintf("no whole reply within %v", c.Timeout)}
	case errors.Is(err, io.EOF) || strings.Contains(err.Error(), "reset by peer") || strings.Contains(err.Error(), "broken pipe"):
		class = wire.BrokenReply
	}
	return &wire.Failure{Class: class, Message: c.secrets.Mask(fmt.Sprintf("%s: %v", c.BaseURL, err))}
}

// arrival says when a body had come up to an offset.
type arrival struct {
	offset int
	after  time.Duration
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func read(body io.Reader, start time.Time) (string, []arrival, error) {
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	var text strings.Builder
	var arrivals []arrival
	for {
		n, err := body.Read(buffer[:])
		if n > 0 {
			text.Write(buffer[:n])
			arrivals = append(arrivals, arrival{text.Len(), time.Since(start)})
		}
		if errors.Is(err, io.EOF) {
			return text.String(), arrivals, nil
		} else if err != nil {
			return text.String(), arrivals, err
		}
	}
}
