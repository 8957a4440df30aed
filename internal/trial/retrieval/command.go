package retrieval

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// command is a retriever that answers each line of its input with a line. It is asked one question at a time.
type command struct {
	words, environment []string
	timeout            time.Duration

	mutex sync.Mutex
	// running is nil before the first question, and after one that left the process in doubt.
	running *process
}

func newCommand(words []string, config Config) *command {
	return &command{words: words, environment: config.Environment, timeout: config.Timeout}
}

func (c *command) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.running != nil {
		c.running.end(grace)
		c.running = nil
	}
}

func (c *command) ask(ctx context.Context, question []byte) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	hasAnswered := c.running != nil
	answer, err := c.exchange(ctx, question)
	// A script may answer one question and end.
	if failure, ok := errors.AsType[*Failure](err); ok && hasAnswered && failure.Kind == retrieverFailed {
		return c.exchange(ctx, question)
	}
	return answer, err
}

// exchange ends the process unless it answers with JSON, as a late line would be taken for the next answer.
func (c *command) exchange(ctx context.Context, question []byte) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if c.running == nil {
		started, err := start(c.words, c.environment)
		if err != nil {
			return "", &Failure{retrieverFailed, "it cannot be started: " + err.Error()}
		}
		c.running = started
	}
	answer, err := c.await(ctx, question)
	if err != nil || !gjson.Get(answer, "tools").Exists() {
		c.running.end(0)
		c.running = nil
	}
	return answer, err
}

func (c *command) await(ctx context.Context, question []byte) (string, error) {
	p := c.running
	// A process that does not read would block the write. Ending it ends the write.
	go fmt.Fprintf(p.input, "%s\n", question)
	select {
	case line, open := <-p.lines:
		if open {
			return line, nil
		}
		p.end(grace)
		return "", &Failure{retrieverFailed, "it ended without an answer: " + p.lastWords()}
	case <-time.After(c.timeout):
		return "", timedOut(c.timeout, "; it must answer each line as it comes, and flush its output")
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
