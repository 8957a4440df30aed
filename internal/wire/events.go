package wire

import (
	"iter"
	"strings"
)

// Event is one server-sent event that has data.
type Event struct {
	Name, Data string
	// End is the offset just past the event's last line of data.
	End int
}

// Events yields a stream's events, the last one even without its blank line.
func Events(body string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var event Event
		var data []string
		flush := func() bool {
			event.Data = strings.TrimSpace(strings.Join(data, "\n"))
			more := event.Data == "" || yield(event)
			event, data = Event{}, data[:0]
			return more
		}
		rest := strings.TrimPrefix(body, "\uFEFF")
		for rest != "" {
			line := rest
			if i := strings.IndexAny(rest, "\r\n"); i < 0 {
				rest = ""
			} else if line, rest = rest[:i], rest[i:]; strings.HasPrefix(rest, "\r\n") {
				rest = rest[2:]
			} else {
				rest = rest[1:]
			}
			field, value, _ := strings.Cut(line, ":")
			// Some servers leave out the blank line between events.
			if line == "" || len(data) == 1 && (field == "data" || field == "event") && validJSON(data[0]) {
				if !flush() {
					return
				}
			}
			switch field {
			case "event":
				event.Name = strings.TrimSpace(value)
			case "error", `{"error"`:
				// llama.cpp has sent an error as a field of its own, and gateways as a bare line.
				if !flush() || !yield(Event{Name: "error", Data: strings.TrimPrefix(line, "error:")}) {
					return
				}
			case "data":
				data, event.End = append(data, strings.TrimPrefix(value, " ")), len(body)-len(rest)
			}
		}
		flush()
	}
}

const done = "[DONE]"

// failure returns the error that an event reports or is, if any.
func (e Event) failure() *Failure {
	if e.Name == "error" {
		return classify(200, e.Data)
	}
	if !validJSON(e.Data) {
		return broken("the stream holds an event that is not JSON")
	}
	return nil
}
