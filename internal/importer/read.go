package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/cassette"
	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/recording"
	"github.com/tooltrial/tooltrial/internal/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// exchange is a request that the model answered.
type exchange struct {
	*wire.Incoming
	answer *client.Answer
	set    *toolset
	format *jsonx.Value
	order  int
}

// toolset is a list of tools. Exchanges that offer the same list share one.
type toolset struct {
	tools []*tool.Definition
	key   string
}

type reader struct {
	*Summary
	masks     redactor
	exchanges []*exchange
	// byResponse holds exchanges by the id with which a later request can continue them.
	byResponse map[string]*exchange
	tools      map[string]*tool.Definition
	sets       map[string]*toolset
}

func readAll(paths []string, masks redactor, summary *Summary) ([]*exchange, error) {
	r := reader{summary, masks, nil, map[string]*exchange{}, map[string]*tool.Definition{}, map[string]*toolset{}}
	for _, path := range paths {
		if err := r.readFile(path); err != nil {
			return nil, err
		}
	}
	r.drop("they continue a stored response that the traffic does not hold", func(x *exchange) bool { return !r.resolve(x) })
	// Such a case cannot fail, so it is made only where the traffic holds nothing else.
	if idle := func(x *exchange) bool { return len(x.set.tools) == 0 && x.format == nil }; slices.ContainsFunc(r.exchanges, func(x *exchange) bool { return !idle(x) }) {
		r.drop("they offer no tools", idle)
	}
	return r.exchanges, nil
}

func (r *reader) drop(reason string, unwanted func(*exchange) bool) {
	before := len(r.exchanges)
	r.exchanges = slices.DeleteFunc(r.exchanges, unwanted)
	r.Skipped[reason] += before - len(r.exchanges)
}

func (r *reader) readFile(path string) error {
	if !recording.Is(path) {
		var problems document.Problems
		all, err := cassette.Read(path, problems.In(path))
		for _, problem := range problems {
			r.Problems = append(r.Problems, problem)
		}
		for _, raw := range all {
			r.add(raw)
		}
		return err
	}
	file, err := recording.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for raw, err := range file.Traffic() {
		if err != nil {
			return err
		}
		r.add(raw)
	}
	return nil
}

func (r *reader) add(raw cassette.Exchange) {
	r.Exchanges++
	x, err := r.read(raw)
	if err != nil {
		r.Skipped[err.Error()]++
		return
	}
	if x.order, r.exchanges = len(r.exchanges), append(r.exchanges, x); raw.API == wire.Responses {
		r.byResponse[responseID(raw.Response)] = x
	}
}

// read returns an exchange, or the reason to skip it.
func (r *reader) read(raw cassette.Exchange) (*exchange, error) {
	if raw.API == "" {
		return nil, errors.New("they are not requests to Chat Completions or Responses")
	}
	in, err := wire.ReadRequest(raw.API, raw.Request)
	if err != nil || len(in.Messages) == 0 && in.Previous == "" {
		return nil, errors.New("the request is not JSON with messages")
	}
	for _, message := range in.Messages {
		if !slices.Contains([]string{"system", "developer", "user", "assistant", "tool"}, message.Role) {
			return nil, errors.New("a message has the unknown role " + jsonx.Quote(message.Role))
		}
	}
	x := &exchange{Incoming: in, answer: client.NewAnswer(raw.API, raw.Status, raw.Response)}
	if failure := x.answer.Failure; failure != nil {
		return nil, errors.New("the server gave an error (" + string(failure.Class) + ")")
	}
	if x.answer.Reply.Rejected != "" {
		return nil, errors.New("the server rejected the model's call")
	}
	for _, function := range in.Params["functions"].Array() {
		in.Tools = append(in.Tools, function.Raw)
	}
	x.Stream = x.answer.Reply.Streamed
	if x.set, err = r.toolset(in.Tools); err != nil {
		return nil, err
	}
	if x.format, err = r.format(in.Format); err != nil {
		return nil, err
	}
	r.masks.apply(x)
	return x, nil
}

func responseID(body string) string {
	for event := range wire.Events(body) {
		if id := gjson.Get(event.Data, "response.id").Str; id != "" {
			return id
		}
	}
	return gjson.Get(body, "id").Str
}

var errBadSchema = errors.New("a definition or a schema in the request is invalid; `tooltrial lint` on the request says why")

func (r *reader) toolset(texts []string) (*toolset, error) {
	key := lexical.Hash(texts...)
	if set := r.sets[key]; set != nil {
		return set, nil
	}
	set, seen := new(toolset), map[string]bool{}
	var contents []string
	for _, text := range texts {
		v, err := jsonx.ParseLoose([]byte(text))
		if err != nil || !v.Is(jsonx.Object) {
			return nil, errBadSchema
		}
		// A hosted MCP tool carries its own credentials.
		var problems document.Problems
		for _, d := range tool.Extract(r.masks.value(v.Without("authorization", "headers")), "", problems.In("")) {
			content := string(tool.Bare(d))
			if d = cmp.Or(r.tools[content], d); tool.SchemaOf(d).Check() != nil {
				return nil, errBadSchema
			}
			if !seen[d.Name] {
				seen[d.Name], r.tools[content], set.tools, contents = true, d, append(set.tools, d), append(contents, content)
			}
		}
		if len(problems) > 0 {
			return nil, errBadSchema
		}
	}
	set.key = lexical.Hash(contents...)
	r.sets[set.key] = cmp.Or(r.sets[set.key], set)
	r.sets[key] = r.sets[set.key]
	return r.sets[key], nil
}

// format returns a request's structured output as a suite writes it, or nil.
func (r *reader) format(given gjson.Result) (*jsonx.Value, error) {
	v, _ := jsonx.ParseLoose([]byte(given.Raw))
	if !v.Get("schema").Is(jsonx.Object) {
		return nil, nil
	}
	format := r.masks.value(jsonx.NewObject().Add("name", v.First("name")).Add("description", v.First("description")).Add("strict", v.First("strict")).Add("schema", v.Get("schema")))
	if tool.SchemaOf(formatTool(format)).Check() != nil {
		return nil, errBadSchema
	}
	return format, nil
}

func formatTool(format *jsonx.Value) *tool.Definition {
	if format == nil {
		return nil
	}
	return &tool.Definition{Name: "output", Parameters: format.Get("schema").Append(nil)}
}

// resolve writes out the conversation that a request continues by its id, and reports whether that is known.
func (r *reader) resolve(x *exchange) bool {
	if x.Previous == "" {
		return true
	}
	earlier := r.byResponse[x.Previous]
	// Taken out while it is resolved, so that ids which lead in a circle are unknown.
	delete(r.byResponse, x.Previous)
	if earlier == nil || !r.resolve(earlier) {
		return false
	}
	r.byResponse[x.Previous], x.Previous = earlier, ""
	system, rest := splitSystem(x.Messages)
	inherited, history := splitSystem(earlier.Messages)
	if len(system) == 0 {
		system = inherited
	}
	x.Messages = slices.Concat(system, history, []wire.Message{earlier.turn()}, rest)
	return true
}

func splitSystem(messages []wire.Message) (system, rest []wire.Message) {
	if len(messages) > 0 && (messages[0].Role == "system" || messages[0].Role == "developer") {
		return messages[:1], messages[1:]
	}
	return nil, messages
}

func (x *exchange) turn() wire.Message {
	return wire.Message{Role: "assistant", Text: x.answer.Reply.Text, Calls: x.answer.Reply.Calls}
}

// notASetting matches the members of a request that say who asked or hold a credential, or that we write ourselves.
var notASetting = regexp.MustCompile(`(?i)key|secret|auth|header|token$|^(?:user|metadata|safety_identifier|conversation|stream_options|n|functions|function_call|instructions|input|messages)$`)

// model returns the model and settings that the request was made with.
func (x *exchange) model() *runfile.Model {
	model := &runfile.Model{Name: cmp.Or(x.Model, "recorded"), API: string(x.API), Stream: x.Stream, Params: map[string]json.RawMessage{}}
	for key, value := range x.Params {
		if v, err := jsonx.ParseLoose([]byte(value.Raw)); err == nil && !notASetting.MatchString(key) {
			model.Params[key] = v.Append(nil)
		}
	}
	return model
}
