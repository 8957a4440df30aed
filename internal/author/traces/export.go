package traces

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Recognises reports whether a record is an OTLP export request, or a span or log record as the console prints it.
func Recognises(record gjson.Result) bool {
	if !record.IsObject() {
		return false
	}
	return firstOf(record, "resourceLogs", "resourceMetrics", "resource_metrics").IsArray() ||
		spansOf(record).IsArray() ||
		record.Get("context.span_id").Exists() || isConsoleLog(record)
}

// spansOf returns an export's resources that hold spans. Tempo has two spellings of its own.
func spansOf(record gjson.Result) gjson.Result {
	return firstOf(record, "resourceSpans", "batches", "trace.resourceSpans")
}

func isConsoleLog(record gjson.Result) bool {
	return record.Get("span_id").Exists() && firstOf(record, "severity_number", "observed_timestamp").Exists()
}

// eachItem visits a record's spans and log records, each with the name of the library that wrote it, if known.
func eachItem(record gjson.Result, span, log func(library string, item gjson.Result)) {
	walk := func(resources gjson.Result, items string, visit func(string, gjson.Result)) {
		for _, resource := range resources.Array() {
			for _, scope := range firstOf(resource, "scopeSpans", "instrumentationLibrarySpans", "scopeLogs").Array() {
				library := firstOf(scope, "scope.name", "instrumentationLibrary.name").Str
				for _, item := range scope.Get(items).Array() {
					visit(library, item)
				}
			}
		}
	}
	walk(spansOf(record), "spans", span)
	walk(record.Get("resourceLogs"), "logRecords", log)
	switch {
	case record.Get("context.span_id").Exists():
		span("", record)
	case isConsoleLog(record):
		log("", record)
	}
}

// readSpan reads a span of either form, or what a log record has in common with one.
func readSpan(raw gjson.Result) *span {
	s := &span{attributes: jsonx.NewObject()}
	raw.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "traceId", "trace_id":
			s.trace = plainID(value)
		case "spanId", "span_id":
			s.id = plainID(value)
		case "parentSpanId", "parent_id":
			s.parent = plainID(value)
		case "name":
			s.name = value.Str
		case "context":
			s.trace = plainID(value.Get("trace_id"))
			s.id = plainID(value.Get("span_id"))
		case "startTimeUnixNano", "start_time", "observedTimeUnixNano", "observed_timestamp":
			s.start = nanoseconds(value)
		case "timeUnixNano", "timestamp":
			s.start = cmp.Or(s.start, nanoseconds(value))
		case "status":
			code := firstOf(value, "code", "status_code").String()
			s.failed = code == "2" || strings.HasSuffix(code, "ERROR")
		case "droppedAttributesCount":
			s.dropped = value.Int() > 0
		case "attributes":
			s.attributes = attributesOf(value)
		case "events":
			s.addEvents(value)
		}
		return true
	})
	return s
}

func (s *span) addEvents(list gjson.Result) {
	for _, raw := range list.Array() {
		if name := raw.Get("name").Str; isContentEvent(name) {
			s.events = append(s.events, event{name: name, body: attributesOf(raw.Get("attributes"))})
		} else if contentKey().MatchString(name) {
			s.otherEvent = name
		}
	}
}

// join gives a span its log records, and takes over the attributes of those that hold a whole request.
func (s *span) join(logs []string) {
	for _, text := range logs {
		raw := gjson.Parse(text)
		log := readSpan(raw)
		s.trace = cmp.Or(s.trace, log.trace)
		e := event{name: eventName(raw, log.attributes), time: log.start, body: log.attributes}
		if e.name != detailsEvent {
			e.body = bodyOf(raw)
		}
		s.events = append(s.events, e)
	}
	slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(a.time, b.time) })
	s.absorbDetails()
}

func bodyOf(log gjson.Result) *jsonx.Value {
	if isConsoleLog(log) {
		return decoded(parsed(log.Get("body").Raw))
	}
	return decoded(anyValue(log.Get("body")))
}

func eventName(log gjson.Result, attributes *jsonx.Value) string {
	return cmp.Or(log.Get("eventName").Str, log.Get("event_name").Str, attributes.Get("event.name").Str())
}

// plainID returns an id as OTLP spells it, and "" for the zeros that stand for none.
func plainID(id gjson.Result) string {
	text := strings.TrimPrefix(id.Str, "0x")
	if strings.Trim(text, "0") == "" {
		return ""
	}
	return text
}

func nanoseconds(v gjson.Result) int64 {
	if moment, err := time.Parse(time.RFC3339Nano, v.Str); err == nil {
		return moment.UnixNano()
	}
	return v.Int()
}

// attributesOf reads OTLP's list of keys and values, or the console's mapping.
func attributesOf(given gjson.Result) *jsonx.Value {
	if given.IsObject() {
		return cmp.Or(parsed(given.Raw), jsonx.NewObject())
	}
	all := jsonx.NewObject()
	for _, pair := range given.Array() {
		all.Add(pair.Get("key").Str, anyValue(pair.Get("value")))
	}
	return all
}

// anyValue unwraps one of OTLP's typed values. An empty one is null.
func anyValue(wrapped gjson.Result) *jsonx.Value {
	var v *jsonx.Value
	wrapped.ForEach(func(kind, inner gjson.Result) bool {
		switch kind.Str {
		case "kvlistValue":
			v = attributesOf(inner.Get("values"))
		case "arrayValue":
			v = jsonx.NewArray()
			for _, item := range inner.Get("values").Array() {
				v.Items = append(v.Items, anyValue(item))
			}
		case "stringValue", "bytesValue":
			v = jsonx.NewString(inner.Str)
		default:
			// A 64-bit integer comes as a string, and keeps its digits.
			v = parsed(cmp.Or(inner.Str, inner.Raw))
		}
		return false
	})
	return cmp.Or(v, &jsonx.Value{Kind: jsonx.Null})
}

func firstOf(v gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if member := v.Get(path); member.Exists() {
			return member
		}
	}
	return gjson.Result{}
}
