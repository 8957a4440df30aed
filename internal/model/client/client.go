// Package client is the one way to a model: request bytes out, reply bytes back.
package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3/option"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Config says where a model is and how patiently to ask it.
type Config struct {
	BaseURL, Key string
	// Headers are further ones for each request. Their values are taken for secrets.
	Headers map[string]string
	// Params are those that the requests hold, so that an echo of what is withheld from them can be masked.
	Params map[string]json.RawMessage
	// Handler, if set, is asked in this process, in place of BaseURL.
	Handler http.Handler
	Timeout time.Duration
	Retries int
	// Pace is shared by all the clients of a run.
	Pace *Pace
}

// Client asks one server. It is safe for concurrent use.
type Client struct {
	config Config
	// shown is the address as messages give it.
	shown      string
	base       *url.URL
	sdkOptions []option.RequestOption
	http       *http.Client
	echoes     withhold.Echoes
	// reached is set once the server has sent anything.
	reached atomic.Bool
}

// New returns a client. It opens no connection.
func New(config Config) (*Client, error) {
	web := NewHTTP()
	address := config.BaseURL
	if config.Handler != nil {
		web.Transport = handlerTransport{config.Handler}
		address = "http://127.0.0.1/v1"
	}
	base, err := ParseAddress(address)
	if err != nil {
		return nil, err
	}
	return &Client{
		config:     config,
		base:       base,
		shown:      Shown(base),
		sdkOptions: sdkOptions(base, config, web),
		http:       web,
		echoes:     withhold.EchoesOf(base, config.Key, config.Headers, config.Params),
	}, nil
}

// Close releases the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ask sends a request, again while its failure may pass. cost prices an answer, and may be nil.
// An error means that the run was stopped first.
func (c *Client) Ask(ctx context.Context, api *wire.API, body []byte, cost func(*Answer) float64) (*Answer, error) {
	pace := c.config.Pace
	for retries := 0; ; retries++ {
		if err := pace.admit(ctx, c, cost != nil); err != nil {
			return nil, err
		}
		answer, header := c.attempt(ctx, api, body)
		pace.settle(c, answer, cost)
		answer.Retries = retries
		failure := answer.Failure
		if failure == nil {
			return answer, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}

		asked := askedDelay(failure, header)
		if asked > longestAskedDelay {
			failure.Message += fmt.Sprintf(" (the server asks to wait %v)", asked.Round(time.Second))
			return answer, nil
		}
		if !c.triesAgain(failure, header, retries) {
			return answer, nil
		}
		delay := cmp.Or(asked, backOff(failure, retries))
		if failure.Class == wire.RateLimited || asked > 0 {
			pace.pause(delay)
		} else if err := pace.sleep(ctx, delay); err != nil {
			return nil, err
		}
	}
}

const redirected = "the server redirects elsewhere, where the key is not sent; give that address as the base URL"

func (c *Client) attempt(ctx context.Context, api *wire.API, body []byte) (*Answer, http.Header) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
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
	answer := c.Decode(api, body, response.StatusCode, text)
	// A stream that has said it is complete stays whole, however its connection ends.
	brokeOff := err != nil && response.StatusCode < 300 && answer.Failure != nil
	if brokeOff || errors.Is(err, errOversized) {
		return &Answer{Failure: c.explain(ctx, err, wire.BrokenReply)}, nil
	}
	if response.StatusCode/100 == 3 && answer.Failure != nil {
		answer.Failure.Message = redirected
	}
	answer.LatencyMS = Milliseconds(latency)
	if reply := answer.Reply; reply != nil && reply.Streamed && len(reply.Calls) > 0 {
		answer.FirstCallMS = Milliseconds(timeUntil(reply.FirstCall, arrivals, latency))
	}
	return answer, response.Header
}

// explain describes a failure of the connection. class holds unless the error tells more.
func (c *Client) explain(ctx context.Context, err error, class wire.Class) *wire.Failure {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err // the outer one quotes the address, query and all
	}
	cause := err.Error()
	switch {
	case errors.Is(err, errOversized):
		return &wire.Failure{Class: wire.Oversized, Message: errOversized.Error()}
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &wire.Failure{Class: wire.TimedOut, Message: fmt.Sprintf("no whole reply within %v", c.config.Timeout)}
	case errors.Is(err, io.EOF), strings.Contains(cause, "reset by peer"), strings.Contains(cause, "broken pipe"):
		class = wire.BrokenReply
	}
	return &wire.Failure{Class: class, Message: c.shown + ": " + c.echoes.Secrets(nil).Mask(cause)}
}
