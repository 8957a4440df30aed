package wire

import (
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Event is one server-sent event that has data.
type Event struct {
	Name, Data string
	// End is the offset just past the event's last line of data.
	End int
}

var eventFields = []string{"data:", "event:", ":", "id:", "retry:", "error:"}

// IsStream reports whether a body is server-sent events.
func IsStream(body string) bool {
	start := trimStart(body)
	return slices.ContainsFunc(eventFields, func(field string) bool { return strings.HasPrefix(start, field) })
}

// Events yields a stream's events, the last one even without its blank line.
func Events(body string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		events := eventReader{yield: yield}
		rest := strings.TrimPrefix(body, "\uFEFF")
		for rest != "" && !events.stopped {
			var line string
			line, rest = cutLine(rest)
			events.read(line, len(body)-len(rest))
		}
		events.flush()
	}
}

// cutLine takes any of the three line ends that a stream may have.
func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text, ""
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

type eventReader struct {
	yield   func(Event) bool
	stopped bool
	event   Event
	data    []string
}

func (r *eventReader) read(line string, end int) {
	field, value, _ := strings.Cut(line, ":")
	// Some servers leave out the blank line between events.
	opensNext := len(r.data) == 1 && (field == "data" || field == "event") && ValidJSON(r.data[0])
	if line == "" || opensNext {
		r.flush()
	}
	switch field {
	case "event":
		r.event.Name = strings.TrimSpace(value)
	case "error", `{"error"`:
		// llama.cpp has sent an error as a field of its own, and gateways as a bare line.
		r.flush()
		r.send(Event{Name: "error", Data: strings.TrimPrefix(line, "error:")})
	case "data":
		r.data = append(r.data, strings.TrimPrefix(value, " "))
		r.event.End = end
	}
}

func (r *eventReader) flush() {
	r.event.Data = strings.TrimSpace(strings.Join(r.data, "\n"))
	if r.event.Data != "" {
		r.send(r.event)
	}
	r.event = Event{}
	r.data = r.data[:0]
}

func (r *eventReader) send(event Event) {
	if !r.stopped {
		r.stopped = !r.yield(event)
	}
}

// Failure returns the error that an event reports or is, if any.
func (e Event) Failure() *Failure {
	if e.Name == "error" {
		return Classify(http.StatusOK, e.Data)
	}
	if !ValidJSON(e.Data) {
		return Broken("the stream holds an event that is not JSON")
	}
	return nil
}

// Pieces yields a text in short JSON strings, as a server streams it.
func Pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range slices.Chunk([]rune(text), 16) {
			if !yield(jsonx.Quote(string(piece))) {
				return
			}
		}
	}
}
