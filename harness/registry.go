package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Handler runs a tool on arguments that fit its schema. A string is sent back as it is, and
// any other result as JSON. It may be called concurrently, and should end when ctx does.
type Handler func(ctx context.Context, arguments json.RawMessage) (result any, err error)

// Registry runs live tools. Its zero value is ready; register every tool before a run starts.
type Registry struct {
	// Timeout limits one call. It defaults to 30 seconds.
	Timeout time.Duration
	// Approve is asked, perhaps concurrently, before each call of a tool that has side effects. Nil approves none.
	Approve func(ctx context.Context, name string, arguments json.RawMessage) bool

	tools   []*suites.Tool
	entries map[string]registered
}

type registered struct {
	*suites.Tool
	handler     Handler
	sideEffects bool
}

const defaultToolTimeout = 30 * time.Second

// Register adds a tool that is safe to run whenever a model calls it.
func (r *Registry) Register(t *suites.Tool, handler Handler) error {
	return r.add(registered{t, handler, false})
}

// RegisterWithSideEffects adds a tool that runs only when Approve says so.
func (r *Registry) RegisterWithSideEffects(t *suites.Tool, handler Handler) error {
	return r.add(registered{t, handler, true})
}

func (r *Registry) add(entry registered) error {
	if entry.Tool == nil || entry.Name == "" || entry.handler == nil {
		return errors.New("a registered tool needs a name and a handler")
	}
	if _, taken := r.entries[entry.Name]; taken {
		return fmt.Errorf("the tool %s is registered twice", entry.Name)
	}
	if err := tool.SchemaOf(entry.Tool).Check(); err != nil {
		return fmt.Errorf("the schema of %s is invalid: %w", entry.Name, err)
	}
	if r.entries == nil {
		r.entries = map[string]registered{}
	}
	r.entries[entry.Name] = entry
	r.tools = append(r.tools, entry.Tool)
	return nil
}

// Tools returns the registered definitions in order, to build a suite with.
func (r *Registry) Tools() []*suites.Tool { return slices.Clone(r.tools) }

// Call runs one call and returns what the model is told. Whatever goes wrong
// (an unknown tool, invalid arguments, a refusal, an error, a panic, a time-out)
// comes back as {"error": "…"}.
func (r *Registry) Call(ctx context.Context, name, arguments string) string {
	result, err := r.call(ctx, name, arguments)
	if err != nil {
		return `{"error":` + jsonx.Quote(err.Error()) + `}`
	}
	return result
}

func (r *Registry) call(ctx context.Context, name, arguments string) (string, error) {
	entry, known := r.entries[name]
	if !known {
		return "", fmt.Errorf("unknown tool %q", name)
	}
	if _, err := tool.Arguments(entry.Tool, arguments); err != nil {
		return "", fmt.Errorf("invalid arguments: %w", err)
	}
	type outcome struct {
		text string
		err  error
	}
	timeout := cmp.Or(r.Timeout, defaultToolTimeout)
	if entry.sideEffects && (r.Approve == nil || !r.Approve(ctx, name, json.RawMessage(arguments))) {
		return "", fmt.Errorf("%s has side effects, and this call was not approved", name)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s timed out after %v", name, timeout))
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		var result outcome
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("%s panicked: %v", name, cause)
			}
			done <- result
		}()
		result.text, result.err = encode(entry.handler(ctx, json.RawMessage(arguments)))
	}()
	select {
	case result := <-done:
		if result.err == nil || ctx.Err() == nil {
			return result.text, result.err
		}
	case <-ctx.Done():
	}
	return "", context.Cause(ctx)
}

func encode(result any, err error) (string, error) {
	if text, isText := result.(string); isText || err != nil {
		return text, err
	}
	text, err := json.Marshal(result)
	return string(text), err
}
