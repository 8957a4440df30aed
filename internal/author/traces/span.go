package traces

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// span is one operation, the same for every form of export.
type span struct {
	library, name, trace, id, parent string
	start                            int64
	// dropped is set where the SDK's limit on the number of attributes cost it some.
	failed, dropped bool
	attributes      *jsonx.Value
	events          []event
	// otherEvent names an event that holds a prompt, in a convention that is not read.
	otherEvent string
}

// event is a log record of a span, or an event within it.
type event struct {
	name string
	time int64
	body *jsonx.Value
}

const (
	choiceEvent = "gen_ai.choice"
	// detailsEvent holds a whole request, in the attributes that a span would have.
	detailsEvent = "gen_ai.client.inference.operation.details"
)

func isContentEvent(name string) bool {
	isMessage := strings.HasPrefix(name, "gen_ai.") && strings.HasSuffix(name, ".message")
	return isMessage || name == choiceEvent || name == detailsEvent
}

func (s *span) absorbDetails() {
	for _, e := range s.events {
		if e.name != detailsEvent {
			continue
		}
		for _, member := range e.body.Fields() {
			s.attributes.Set(member.Key, member.Value)
		}
	}
	s.events = slices.DeleteFunc(s.events, func(e event) bool { return e.name == detailsEvent })
}

var (
	// asking names the operations that are requests. OpenLLMetry calls those of Anthropic and Gemini completions.
	asking = []string{"chat", "generate_content", "completion", "text_completion"}
	// surrounding holds a word of each other operation that may record messages.
	surrounding = []string{"agent", "tool", "workflow", "task", "chain", "embed", "retriev", "rerank"}
)

// asksModel tells a request from the spans of agents and tools, which repeat its messages, and from all others.
func (s *span) asksModel() bool {
	if kind := s.text("openinference.span.kind"); kind != "" {
		return strings.EqualFold(strings.TrimSpace(kind), "LLM")
	}
	operation := strings.ToLower(s.text("gen_ai.operation.name", "llm.request.type", "traceloop.span.kind"))
	if slices.ContainsFunc(surrounding, func(word string) bool { return strings.Contains(operation, word) }) {
		return false
	}
	// A library may have its own name for the operation. Its messages are not lost for that.
	return slices.Contains(asking, operation) || isGenAI(s) || isFlat(s) || isADK(s) || isVercel(s)
}

// isOuter reports whether the span holds a whole request, which other libraries may record again in spans below it.
func (s *span) isOuter() bool {
	return s.data(adkPrefix+"llm_request").Get("contents") != nil || isVercel(s) && s.has("ai.prompt.messages")
}

func (s *span) session() string {
	return strings.Clone(s.text("gen_ai.conversation.id", "session.id", adkPrefix+"session_id"))
}

// text returns the first of these attributes that is given.
func (s *span) text(keys ...string) string { return s.attributes.First(keys...).Str() }

// data returns an attribute that holds JSON, as a string or as itself.
func (s *span) data(key string) *jsonx.Value { return decoded(s.attributes.Get(key)) }

func (s *span) has(prefix string) bool {
	return slices.ContainsFunc(s.attributes.Members, func(m jsonx.Member) bool {
		return strings.HasPrefix(m.Key, prefix)
	})
}

// numbered gathers the flat keys PREFIX.N.REST into one object for each N, in the order of the numbers.
func numbered(flat *jsonx.Value, prefix string) []*jsonx.Value {
	byIndex := map[int]*jsonx.Value{}
	for _, member := range flat.Fields() {
		rest, found := strings.CutPrefix(member.Key, prefix+".")
		number, key, _ := strings.Cut(rest, ".")
		if index, err := strconv.Atoi(number); found && err == nil {
			byIndex[index] = cmp.Or(byIndex[index], jsonx.NewObject()).Add(key, member.Value)
		}
	}
	var list []*jsonx.Value
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		list = append(list, byIndex[index])
	}
	return list
}

// parsed returns nil for a text that is not JSON.
func parsed(text string) *jsonx.Value {
	v, err := jsonx.ParseLoose([]byte(text))
	if err != nil {
		return nil
	}
	return v
}

// decoded returns the list or object that a string spells, and any other value as it is.
func decoded(v *jsonx.Value) *jsonx.Value {
	if inner := parsed(v.Str()); inner.Is(jsonx.Array) || inner.Is(jsonx.Object) {
		return inner
	}
	return v
}
