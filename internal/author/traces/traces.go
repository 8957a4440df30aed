// Package traces finds the requests to a model in OpenTelemetry traces, and writes each as Chat Completions would.
//
// It works in three layers. An export (OTLP JSON or the console's) yields spans and log records. These wait in a
// temporary file, as the parts of one request may be in different lines and files. The table of conventions then reads
// each span with its events. It assumes nothing of their order, or of the provider that was asked.
package traces

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Origin is what a trace says about an exchange. It is zero for other traffic.
type Origin struct {
	// Trace is the trace's id, and Session the application's id for the conversation, if it gave one.
	Trace, Session string
	// Label is an id that a log has beside the exchange. Unlike those, it only names a case, and joins no requests.
	Label string
	// Blank is set where content capture was off. The exchange's Unusable then says how to turn it on.
	Blank bool
	// LeftOut says what the exchange lacks of what was traced, or is "".
	LeftOut string
}

// ErrNoDefinitions is the refusal of traces whose library records no tools, when none are given.
var ErrNoDefinitions = errors.New("records no tool definitions here; give them with --tools FILE or --mcp COMMAND")

// Collector gathers spans from any number of files. Its zero value is ready, and it must be closed.
type Collector struct {
	// Tools are taken to have been offered where a library records no definitions.
	Tools []*tool.Definition

	store   spool
	byID    map[string]*pending
	pending []*pending
	// recordsTools holds the libraries that recorded a definition: their spans without one offered no tools.
	recordsTools map[string]bool
}

// pending is the little that stays in memory of a span.
type pending struct {
	library string
	start   int64
	// span is zero where only log records have come.
	span place
	logs []place
	// parent is the key of the span above it.
	parent  string
	isOuter bool
}

// Add takes a record that [Recognises] accepts.
func (c *Collector) Add(record gjson.Result) {
	if c.byID == nil {
		c.byID = map[string]*pending{}
		c.recordsTools = map[string]bool{}
	}
	eachItem(record, c.addSpan, c.addLog)
}

func (c *Collector) addSpan(library string, raw gjson.Result) {
	s := readSpan(raw)
	if !s.asksModel() {
		return
	}
	p := c.pendingFor(s, library)
	p.start = s.start
	p.parent = s.trace + "/" + s.parent
	p.isOuter = s.isOuter()
	p.span = c.store.put(raw.Raw)
	if library != p.library {
		p.library = strings.Clone(library)
	}
	c.noteDefinitions(p, s)
}

func (c *Collector) addLog(library string, raw gjson.Result) {
	s := readSpan(raw)
	if name := eventName(raw, s.attributes); !isContentEvent(name) {
		return
	}
	p := c.pendingFor(s, library)
	p.logs = append(p.logs, c.store.put(raw.Raw))
	c.noteDefinitions(p, s)
}

func (c *Collector) noteDefinitions(p *pending, s *span) {
	if !c.recordsTools[p.library] && conventionOf(s).tools(s) != nil {
		c.recordsTools[p.library] = true
	}
}

// pendingFor returns the one entry of a span, however often overlapping exports hold it.
func (c *Collector) pendingFor(s *span, library string) *pending {
	id := s.trace + "/" + s.id
	if p := c.byID[id]; p != nil {
		return p
	}
	p := &pending{library: strings.Clone(library), start: s.start}
	c.pending = append(c.pending, p)
	if s.id != "" {
		c.byID[id] = p
	}
	return p
}

// Used reports whether any record was added.
func (c *Collector) Used() bool { return c.byID != nil }

// Each visits the requests to a model in the order that they began. Nothing may be added afterwards.
func (c *Collector) Each(ctx context.Context, visit func(wire.Exchange, Origin)) error {
	c.pending = slices.DeleteFunc(c.pending, c.repeatsOuter)
	clear(c.byID)
	slices.SortStableFunc(c.pending, func(a, b *pending) int { return cmp.Compare(a.start, b.start) })
	givenTools := encodeTools(c.Tools)
	for _, p := range c.pending {
		s, err := c.load(p)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		r := readRequest(s)
		x, blank, err := r.exchangeWith(givenTools, c.recordsTools[p.library])
		if err != nil {
			return err
		}
		visit(x, Origin{
			Trace: strings.Clone(cmp.Or(s.trace, "none")), Session: s.session(),
			Blank: blank, LeftOut: cmp.Or(r.history.leftOut, r.reply.leftOut),
		})
	}
	return c.store.err
}

// repeatsOuter reports whether a span just above holds the same request.
func (c *Collector) repeatsOuter(p *pending) bool {
	const deepest = 3
	for range deepest {
		p = c.byID[p.parent]
		if p == nil || p.isOuter {
			return p != nil
		}
	}
	return false
}

func (c *Collector) load(p *pending) (*span, error) {
	var logs []string
	for _, at := range p.logs {
		// Overlapping exports repeat a record, with its time.
		if text := c.store.get(at); !slices.Contains(logs, text) {
			logs = append(logs, text)
		}
	}
	s := readSpan(gjson.Parse(c.store.get(p.span)))
	s.library = p.library
	s.join(logs)
	return s, c.store.err
}

// Close removes the temporary file.
func (c *Collector) Close() {
	c.store.close()
	c.pending = nil
}
