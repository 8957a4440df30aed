// Package interrupt decides how long stopped work waits for the replies that it has paid for. It assumes
// that only a program's main calls OnSignal, which may end the process.
package interrupt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is the wait where nobody is at a keyboard to end it.
const grace = 2 * time.Second

// ctrlC is the cause of a context that the user ended.
type ctrlC struct {
	again chan struct{}
	say   func(format string, args ...any)
}

func (*ctrlC) Error() string { return "interrupt signal received" }

// OnSignal returns a context that the first Ctrl-C or SIGTERM ends.
// A further signal after Ctrl-C ends the wait for replies, and any other kills.
func OnSignal(say func(format string, args ...any)) context.Context {
	ctx, stop := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		if first := <-signals; first != os.Interrupt {
			stop(fmt.Errorf("%v signal received", first))
			return
		}
		cause := &ctrlC{again: make(chan struct{}), say: say}
		stop(cause)
		<-signals
		close(cause.again)
		// Work that heeds no context must not outlast a second Ctrl-C for long.
		time.AfterFunc(grace, func() { os.Exit(130) })
	}()
	return ctx
}

// Requests returns the context for requests in flight, which outlasts ctx: until a second Ctrl-C
// where the first ended ctx, and otherwise by a moment. Call release when none is in flight.
func Requests(ctx context.Context) (requests context.Context, release func()) {
	requests, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-ctx.Done():
			wait(requests, context.Cause(ctx))
			abort(context.Cause(ctx))
		case <-requests.Done():
		}
	}()
	return requests, func() {
		abort(nil)
		<-done
	}
}

func wait(requests context.Context, cause error) {
	var again <-chan struct{}
	var over <-chan time.Time
	if user, pressed := errors.AsType[*ctrlC](cause); pressed {
		user.say("Stopping. Waiting for the replies in flight, which are paid for; Ctrl-C again drops them.")
		again = user.again
	} else {
		over = time.After(grace)
	}
	select {
	case <-again:
	case <-over:
	case <-requests.Done():
	}
}
