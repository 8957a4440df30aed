package gemini

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// reader joins a reply's chunks. Each is a whole response object with only the new parts, and a plain reply is one.
type reader struct {
	*wire.Reply
	text strings.Builder
	// parts are those to send back.
	parts []string
	// lastCall is the place among them of the last call.
	lastCall int
	// reason is the finish reason, and remark what the server says beside it.
	reason, remark string
	// sources is the last account that Gemini's own tools gave, by the type of their calls.
	sources map[string]string
}

func (codec) Echoes(string) []gjson.Result { return nil }

func (codec) ReadReply(reply *wire.Reply, body string) *wire.Failure {
	r := &reader{Reply: reply}
	root := gjson.Parse(body)
	if !root.IsArray() {
		return r.finish(r.read(root, 0), "the reply has no candidate with a finish reason")
	}
	// Without alt=sse, a stream is one list.
	r.Streamed = true
	var failure *wire.Failure
	for _, chunk := range root.ForEach {
		failure = r.read(chunk, chunk.Index+len(chunk.Raw))
		if failure != nil {
			break
		}
	}
	return r.finish(failure, brokeOff)
}

const brokeOff = "the stream broke off before its finish reason"

func (codec) ReadStream(reply *wire.Reply, body string) *wire.Failure {
	r := &reader{Reply: reply}
	return r.finish(r.readEvents(body), brokeOff)
}

func (r *reader) readEvents(body string) *wire.Failure {
	end := 0
	for event := range wire.Events(body) {
		if event.Data == "[DONE]" { // from a gateway
			return nil
		}
		if event.Name == "error" {
			return readError(http.StatusOK, event.Data)
		}
		if failure := event.Failure(); failure != nil {
			return failure
		}
		if failure := r.read(gjson.Parse(event.Data), event.End); failure != nil {
			return failure
		}
		end = event.End
	}
	// Google ends a failed stream with an error on several lines, which is no event.
	if rest := strings.TrimSpace(body[end:]); strings.HasPrefix(rest, "{") {
		return readError(http.StatusOK, rest)
	}
	return nil
}

// read takes a chunk that ends at an offset.
func (r *reader) read(chunk gjson.Result, offset int) *wire.Failure {
	r.ID = cmp.Or(r.ID, field(chunk, "responseId").Str)
	r.readUsage(field(chunk, "usageMetadata"))
	feedback := field(chunk, "promptFeedback")
	if reason := field(feedback, "blockReason").Str; reason != "" {
		r.Refusal = withRemark("the server blocked the prompt: "+reason, field(feedback, "blockReasonMessage").Str)
	}
	for _, candidate := range chunk.Get("candidates").Array() {
		if candidate.Get("index").Int() != 0 {
			continue
		}
		for _, part := range candidate.Get("content.parts").Array() {
			if failure := r.readPart(part, offset); failure != nil {
				return failure
			}
		}
		r.readSources(candidate)
		r.readReason(field(candidate, "finishReason").String(), field(candidate, "finishMessage").Str)
		break
	}
	if wire.CarriesError(chunk.Get("error")) {
		return readError(http.StatusOK, chunk.Raw)
	}
	return nil
}

// readUsage takes the last counts, since those of a stream may go down as well as up.
func (r *reader) readUsage(usage gjson.Result) {
	count := func(name string) int { return wire.Count(field(usage, name)) }
	thoughts := count("thoughtsTokenCount")
	counted := wire.Usage{
		// What Gemini's own tools fetch is billed as input.
		Prompt:     count("promptTokenCount") + count("toolUsePromptTokenCount"),
		Cached:     count("cachedContentTokenCount"),
		Completion: count("candidatesTokenCount") + thoughts,
		Reasoning:  thoughts,
	}
	if counted != (wire.Usage{}) {
		r.Usage = counted
	}
}

func (r *reader) readPart(part gjson.Result, offset int) *wire.Failure {
	call := field(part, "functionCall")
	text := part.Get("text")
	switch {
	case field(call, "partialArgs").Exists() || field(call, "willContinue").Bool():
		const why = "the reply streams a call's arguments in pieces, which is not supported: " +
			"leave out streamFunctionCallArguments"
		return &wire.Failure{Class: wire.BadParameter, Message: why}
	case call.Exists() && call.Get("name").Str == "" && len(r.Calls) > 0:
		r.joinNameless(call)
		return nil
	case call.Exists():
		arguments := cmp.Or(field(call, "args").Raw, "{}")
		r.Calls = append(r.Calls, wire.Call{
			ID: call.Get("id").Str, Name: call.Get("name").Str, Arguments: compact(arguments),
		})
		r.FirstCall = cmp.Or(r.FirstCall, offset)
		r.lastCall = len(r.parts)
	case !part.IsObject():
		return wire.Broken("the reply holds a part that is no object")
	case text.Str == "" && text.Exists() && len(part.Map()) == 1:
		return nil // it only closes a stream, and Vertex refuses to take it back
	case !part.Get("thought").Bool():
		r.text.WriteString(text.Str)
		r.readHosted(part)
	}
	if len(r.Calls)+len(r.Hosted) > wire.MaxCalls {
		return wire.TooManyCalls()
	}
	r.parts = append(r.parts, part.Raw)
	return nil
}

// joinNameless adds to the last call the arguments that a gateway has sent after it, in a part of their own.
func (r *reader) joinNameless(piece gjson.Result) {
	r.Note("call_in_pieces")
	last := &r.Calls[len(r.Calls)-1]
	arguments := wire.Object(last.Arguments)
	for _, member := range wire.Object(field(piece, "args").Raw).Members {
		arguments.Set(member.Key, member.Value)
	}
	last.Arguments = arguments.String()
	part := wire.Object(r.parts[r.lastCall])
	part.First("functionCall", "function_call").Set("args", arguments)
	r.parts[r.lastCall] = part.String()
}

// compact undoes Google's indenting, which is not the model's.
func compact(text string) string { return gjson.Get(text, "@ugly").Raw }

// finish ends the reading. failure is what stopped it, if anything, and unfinished words a missing finish reason.
func (r *reader) finish(failure *wire.Failure, unfinished string) *wire.Failure {
	// Asking again would hide what became of the model's answer.
	decided := r.Refusal != "" || endings[r.reason].IsVerdict()
	switch {
	case decided:
	case failure != nil:
		return failure
	case r.reason == "":
		return wire.Broken(unfinished)
	}
	r.Text = r.text.String()
	r.addSources()
	r.NameCalls()
	r.Turn = r.turn
	return r.end()
}

// turn returns the parts as they came, each with its signature.
func (r *reader) turn() [][]byte {
	if len(r.parts) == 0 {
		return nil
	}
	return [][]byte{[]byte(modelStart + `,"parts":` + compact(list(r.parts)) + "}")}
}
