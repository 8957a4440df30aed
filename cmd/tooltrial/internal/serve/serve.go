// Package serve runs a handler on a socket until it is told to stop.
// It assumes that the handler asks for no key, and so stays on loopback unless it is given another host.
package serve

import (
	"context"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/model/client"
)

// grace is how long requests in flight may take once serving stops.
const grace = 5 * time.Second

// Until serves until ctx ends. An address without a host is on loopback. say is told where it listens.
func Until(ctx context.Context, address string, handler http.Handler, say func(format string, args ...any)) error {
	if host, port, found := strings.Cut(address, ":"); !found || host == "" {
		address = "127.0.0.1:" + port + host
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	say("listening on http://%s/v1", listener.Addr())
	if host, _, _ := net.SplitHostPort(listener.Addr().String()); !client.IsLoopback(host) {
		say("warning: other machines can reach this address, and it asks for no key")
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(closing) != nil {
		return server.Close()
	}
	return nil
}
