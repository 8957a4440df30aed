package main

import (
	"context"
	"errors"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/serve"
	"github.com/tooltrial/tooltrial/internal/proxy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/mockmodel"
)

// mockServer serves the mock model.
type mockServer struct {
	mockmodel.Options
	Listen, ScriptFile string
}

// do serves until ctx ends.
func (m *mockServer) do(ctx context.Context, console terminal) error {
	for _, rate := range []float64{m.Faults.RateLimit, m.Faults.ServerError, m.Faults.Cut, m.Faults.WrongCall} {
		if !(rate >= 0 && rate <= 1) {
			return errors.New("the rate of a fault must be from 0 to 1")
		}
	}
	if m.ScriptFile != "" {
		text, err := document.ReadText(m.ScriptFile, document.MaxBytes)
		if err == nil {
			m.Script, err = mockmodel.ParseScript(m.ScriptFile, text)
		}
		if err != nil {
			return err
		}
	}
	return serve.Until(ctx, m.Listen, mockmodel.New(&m.Options), console.Say)
}

// proxyServer records traffic, or serves it again.
type proxyServer struct {
	Listen, Upstream, Record string
	Replay                   []string
}

// do serves until ctx ends.
func (p *proxyServer) do(ctx context.Context, console terminal) (err error) {
	var handler *proxy.Proxy
	switch {
	case len(p.Replay) > 0 && p.Record == "":
		handler, err = proxy.Replay(p.Replay, console.Say)
	case len(p.Replay) == 0 && p.Record != "" && p.Upstream != "":
		handler, err = proxy.Record(p.Upstream, p.Record, console.Say)
	default:
		err = errors.New("proxy needs --upstream and --record, or else --replay")
	}
	if err != nil {
		return err
	}
	return errors.Join(serve.Until(ctx, p.Listen, handler, console.Say), handler.Close())
}
