package traces

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

const (
	cutShort = "a limit cut their messages short; raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"
	crowded  = "a limit dropped some of their attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"

	undefinedTools = "the trace lacks their tools' definitions; give them with --tools FILE or --mcp COMMAND"
	unknownTool    = "they call a tool that --tools and --mcp do not define"
)

// request is what a span says about one request and its reply, the same for every convention.
type request struct {
	span           *span
	model, finish  string
	failed         bool
	history, reply transcript
	tools          []*jsonx.Value
	// settings holds further members of the request.
	settings *jsonx.Value
}

func readRequest(s *span) *request {
	c := conventionOf(s)
	r := &request{
		span:     s,
		model:    s.text("gen_ai.request.model", "gen_ai.response.model"),
		tools:    c.tools(s),
		settings: jsonx.NewObject(),
	}
	for _, name := range []string{"temperature", "top_p"} {
		r.settings.Add(name, s.attributes.First("gen_ai.request."+name))
	}
	c.read(s, r)
	r.finish = strings.ToLower(cmp.Or(r.finish, s.attributes.Get("gen_ai.response.finish_reasons").At("/0").Str()))
	ending := wire.EndingOf(r.finish)
	r.failed = s.failed || s.text("error.type") != "" || ending == wire.EndAbandoned || ending == wire.EndBotched
	r.history.pairResults()
	nameCalls(r.turn().Calls, len(r.history.messages))
	return r
}

// takeSettings keeps what bears on an answer of the members that a provider was sent.
func (r *request) takeSettings(given *jsonx.Value) {
	for _, name := range []string{"temperature", "top_p", "parallel_tool_calls", "response_format", "tool_choice"} {
		if v := given.First(name); v != nil {
			r.settings.Set(name, v)
		}
	}
	choice := given.Get("tool_choice")
	if choice.Get("disable_parallel_tool_use").True() {
		r.settings.Set("parallel_tool_calls", jsonx.NewBool(false))
	}
	switch kind := choice.Get("type").Str(); {
	case choice.Get("name").Given():
		forced := jsonx.Pair("name", choice.Get("name"))
		r.settings.Set("tool_choice", jsonx.Pair("type", jsonx.NewString("function")).Add("function", forced))
	case kind == "any" || kind == "required":
		r.settings.Set("tool_choice", jsonx.NewString("required"))
	case kind == "auto" || kind == "none":
		r.settings.Set("tool_choice", jsonx.NewString(kind))
	}
}

func (r *request) answered() bool { return len(r.history.messages) > 0 && len(r.reply.messages) > 0 }

func (r *request) isCaptured() bool { return !r.history.blank && !r.reply.blank }

// isWhole reports whether the request succeeded, and the trace holds its messages and its reply.
func (r *request) isWhole() bool {
	return !r.failed && r.isCaptured() && r.answered() && r.whyUnusable() == ""
}

// turn returns the reply. Where the provider ran a tool itself, that is what the model did first.
func (r *request) turn() wire.Message {
	if len(r.reply.messages) == 0 {
		return wire.Message{}
	}
	return r.reply.messages[0]
}

// whyUnusable says what keeps a request whose content was captured from being read, or is "".
func (r *request) whyUnusable() string {
	saysCalled := strings.HasPrefix(r.finish, "tool_") || r.finish == "function_call"
	switch {
	case r.span.dropped:
		return crowded
	case len(r.reply.messages) > 1:
		return "the provider ran a tool within the reply"
	case r.answered() && saysCalled && len(r.turn().Calls) == 0:
		return "the reply ended in a call that the trace does not hold"
	case len(r.history.messages) > 0 && len(r.reply.messages) == 0 && !r.reply.blank && r.reply.problem == "":
		return "the trace holds no reply to them"
	}
	return cmp.Or(r.history.problem, r.reply.problem)
}

// exchangeWith is exchange, with the given tools in the place of those that the span lacks.
func (r *request) exchangeWith(given []*jsonx.Value, libraryRecordsTools bool) (wire.Exchange, bool, error) {
	completed := *r
	if r.lacksTools(libraryRecordsTools) {
		completed.tools = given
		switch {
		case given == nil && libraryRecordsTools:
			return wire.Exchange{Unusable: undefinedTools}, false, nil
		case given == nil:
			library := cmp.Or(r.span.library, "the traces' library")
			return wire.Exchange{}, false, fmt.Errorf("%s %w", library, ErrNoDefinitions)
		case completed.callsUnknownTool():
			return wire.Exchange{Unusable: unknownTool}, false, nil
		}
	}
	x, blank := completed.exchange()
	return x, blank, nil
}

// exchange writes the request and its reply, or says why it cannot. blank is set if that is for lack of content.
func (r *request) exchange() (x wire.Exchange, blank bool) {
	switch {
	case r.failed:
		return wire.Exchange{Unusable: "the request failed"}, false
	case r.isCaptured() && r.whyUnusable() != "":
		return wire.Exchange{Unusable: r.whyUnusable()}, false
	case r.isCaptured() && len(r.history.messages) == 0 && unreadContent(r.span) != "":
		return wire.Exchange{Unusable: "their messages are under " + phrase.Clip(unreadContent(r.span), 60) +
			", in a convention that import does not read; record the application with `tooltrial proxy`"}, false
	case !r.isCaptured() || !r.answered() || r.lacksArguments():
		return wire.Exchange{Unusable: "content capture was off; " + captureAdvice(r.span)}, true
	}
	for _, call := range r.calls() {
		call.Arguments = cmp.Or(call.Arguments, "{}")
	}
	return wire.Exchange{API: apis.Common, Request: r.body(), Status: http.StatusOK, Response: r.completion()}, false
}

func (r *request) body() string {
	messages := jsonx.NewArray()
	for _, m := range r.history.messages {
		messages.Items = append(messages.Items, m.ForSuite())
	}
	body := r.settings.Without().Add("model", jsonx.NewString(r.model)).Add("messages", messages)
	if r.tools != nil {
		body.Add("tools", jsonx.NewArray(r.tools...))
	}
	return body.String()
}

func (r *request) completion() string {
	finish := "stop"
	switch ending := wire.EndingOf(r.finish); {
	case ending == wire.EndCutShort:
		finish = "length"
	case ending == wire.EndCensored:
		finish = "content_filter"
	case len(r.turn().Calls) > 0:
		finish = "tool_calls"
	}
	choice := jsonx.Pair("message", r.turn().ForSuite()).Add("finish_reason", jsonx.NewString(finish))
	usage := jsonx.NewObject().
		Add("prompt_tokens", r.tokens("input", "prompt")).
		Add("completion_tokens", r.tokens("output", "completion"))
	return jsonx.Pair("choices", jsonx.NewArray(choice)).Add("usage", usage).String()
}

func (r *request) tokens(name, older string) *jsonx.Value {
	return r.span.attributes.First(
		"gen_ai.usage."+name+"_tokens", "gen_ai.usage."+older+"_tokens", "llm.token_count."+older)
}
