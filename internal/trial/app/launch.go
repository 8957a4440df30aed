package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/system/process"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// launch is one run of the program, with an address of its own. It must be closed.
type launch struct {
	*Program
	starter starter
	// session is set where the program is an MCP client.
	session *session
	prompt  string
	started time.Time
	// secretPath starts every path, so that no other process can have a request paid for.
	secretPath string
	server     *http.Server
	tree       *process.Tree
	output     *tail
	arrivals   chan *arrival
	closed     chan struct{}

	// sides holds the side requests so far, and strays the other things that it asked for.
	sides  []*arrival
	strays []string
	// asked is set once it has made a request that offers tools.
	asked bool
}

// starter is the user's own command, or a client's session.
type starter interface {
	prepare(prompt, address string) (*exec.Cmd, error)
	// name is what messages call it, and secrets what its output may not show.
	name() string
	secrets() withhold.Secrets
}

// maxSideRequests ends a program that asks the same thing for ever.
const maxSideRequests = 100

func (p *Program) launch(s starter, prompt string) (*launch, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &launch{
		Program: p, starter: s, prompt: prompt, started: time.Now(),
		secretPath: "/" + strings.ToLower(rand.Text()),
		output:     new(tail), arrivals: make(chan *arrival), closed: make(chan struct{}),
	}
	l.session, _ = s.(*session)
	l.server = &http.Server{Handler: l, ReadHeaderTimeout: p.Timeout, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = l.server.Serve(listener) }() // it ends when the launch closes it
	command, err := s.prepare(prompt, "http://"+listener.Addr().String()+l.secretPath)
	if err == nil {
		command.Stdout = l.output
		command.Stderr = l.output
		l.tree, err = process.Start(command)
	}
	if err != nil {
		l.close()
		return nil, &conversation.Failure{Kind: Failed, Message: s.name() + " did not start: " + err.Error()}
	}
	return l, nil
}

func (l *launch) close() {
	if l.tree != nil {
		l.tree.Kill()
	}
	close(l.closed)
	_ = l.server.Close() // nobody is left to be answered
	if l.session != nil {
		l.session.clear()
	}
}

// next returns the program's next request that offers tools, and answers its side requests meanwhile.
// It returns nil once the program has ended well.
func (l *launch) next(ctx context.Context, patience time.Duration) (*arrival, error) {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	left := patience
	for {
		since := time.Now()
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-timer.C:
			return nil, l.failure(fmt.Sprintf("neither asked the model nor ended within %v (--timeout)", patience))
		case <-l.tree.Exited:
			if l.tree.Failure != nil {
				return nil, l.failure(fmt.Sprintf("failed (%v)", l.tree.Failure))
			}
			return nil, nil
		case a := <-l.arrivals:
			if a.offersTools() || l.asked && a.continues() {
				l.asked = true
				return a, nil
			}
			left -= time.Since(since) // the model's time is not the program's
			if err := l.serveSide(ctx, a); err != nil {
				return nil, err
			}
			timer.Reset(left)
		}
	}
}

const addressAdvice = "It never came to our address. Unless it failed before it could ask, have it take the address " +
	"from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, and not from its code or from a .env " +
	"(override=True)"

// failure words what went wrong with the program, and quotes its last lines.
func (l *launch) failure(what string) *conversation.Failure {
	message := l.starter.name() + " " + what
	switch {
	case len(l.strays) > 0:
		message += ". It asked for " + phrase.Some(l.strays, 3) + ", which is not passed on"
	case !l.asked && len(l.sides) == 0 && l.session == nil:
		message += ". " + addressAdvice
	}
	if lines := l.output.lastLines(l.starter.secrets()); lines != "" {
		message += ". It printed last:\n" + lines
	}
	return &conversation.Failure{Kind: Failed, Message: message}
}
