package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// decoder reads one exchange. Its errors are reasons to skip it, worded for several.
type decoder struct {
	masks   withhold.Redactor
	catalog *catalog
	// changes says how a run of the suite will differ from the request.
	changes []string
	// thread is set once the model is known to have answered, even if the exchange is then skipped.
	thread thread
}

func (d *decoder) change(reason string) {
	if !slices.Contains(d.changes, reason) {
		d.changes = append(d.changes, reason)
	}
}

func (d *decoder) decode(raw wire.Exchange) (*exchange, error) {
	switch {
	case raw.Unusable != "":
		return nil, errors.New(raw.Unusable)
	case raw.API == nil:
		return nil, errors.New("they are not requests to a model's API (" + apis.Choices() + ")")
	case max(len(raw.Request), len(raw.Response)) > wire.MaxBody:
		return nil, fmt.Errorf("a body is larger than the limit of %d MiB", wire.MaxBody>>20)
	}
	address, _ := url.Parse(raw.URL)
	request, secrets := withhold.Request(raw.Request, raw.Header, address)
	in, err := raw.API.Read(request)
	if err != nil || len(in.Messages) == 0 && in.Previous == "" {
		return nil, errors.New("the request is not JSON with messages")
	}
	answer := client.Masked(secrets, raw.API, raw.Status, raw.Response)
	if answer.Failure != nil {
		return nil, fmt.Errorf("the server gave an error (%s)", answer.Failure.Class)
	}
	if answer.Reply.Rejected != "" {
		return nil, errors.New("the server rejected the model's call")
	}
	var response gjson.Result
	if echoes := raw.API.Echoes(secrets.Mask(raw.Response)); len(echoes) > 0 {
		response = echoes[len(echoes)-1]
		d.thread = threadOf(in, response)
	}
	if answer.Reply.Searching {
		return nil, errors.New("the reply asks its client to search for tools, which a suite cannot repeat; " +
			"to test that, write the prompts into a suite, and run it with --client or --app")
	}
	d.settleTools(in, answer.Reply)
	if err := errors.Join(d.readMessages(in), d.checkItems(in, request)); err != nil {
		return nil, err
	}
	x := &exchange{messages: in.Messages, instructed: in.Instructed, parallel: in.Parallel, answer: answer}
	x.set, err = d.tools(in, response)
	if err != nil {
		return nil, err
	}
	x.format, err = d.catalog.format(in.Format)
	if err != nil {
		return nil, err
	}
	x.choice = d.choice(in, x.set)
	x.model = runfile.Model{
		Name:   cmp.Or(in.Model, "recorded"),
		API:    raw.API.Name,
		Stream: answer.Reply.Streamed,
		Params: d.settings(in),
	}
	x.redact(d.masks)
	return x, nil
}

var roles = []string{"system", "developer", "user", "assistant", "tool"}

// readMessages checks the messages, and turns the older form of a call and its result into today's.
func (d *decoder) readMessages(in *wire.Incoming) error {
	for i := range in.Messages {
		m := &in.Messages[i]
		if m.Role == "function" && i > 0 && len(in.Messages[i-1].Calls) == 1 {
			id := "call" + strconv.Itoa(10000+i) // nine letters and digits suit every provider
			in.Messages[i-1].Calls[0].ID = id
			*m = wire.Message{Role: "tool", CallID: id, Text: m.Text}
		}
		switch {
		case !slices.Contains(roles, m.Role):
			return errors.New("a message has the unknown role " + jsonx.Quote(phrase.Clip(d.masks.Plain(m.Role), 40)))
		case m.Role == "developer" && i == 0 && isPlain(*m):
			d.change("the opening developer message becomes the system prompt")
		case m.Role == "tool" && m.Media != nil && in.API.TextResults:
			d.change("on this API, a run sends only the text of a result that also holds an image or a file")
		}
	}
	return nil
}

// checkItems accounts for the items of a Responses request that are no messages, calls or results.
func (d *decoder) checkItems(in *wire.Incoming, request string) error {
	for _, kind := range in.Unread {
		if kind != "item_reference" {
			d.change("a suite's messages cannot hold items of the type " + jsonx.Quote(phrase.Clip(kind, 40)))
		}
	}
	if !slices.Contains(in.Unread, "item_reference") {
		return nil
	}
	for _, item := range gjson.Get(request, "input").Array() {
		kind := cmp.Or(item.Get("type").Str, item.Get("role").Str, "item_reference")
		// OpenAI's ids of reasoning start so, and the conversation is whole without it.
		if kind == "item_reference" && !strings.HasPrefix(item.Get("id").Str, "rs_") {
			return errors.New("they refer to stored items by id (item_reference)")
		}
	}
	d.change(`a suite's messages cannot hold items of the type "reasoning"`)
	return nil
}

func (d *decoder) tools(in *wire.Incoming, response gjson.Result) (*toolset, error) {
	offered := offer{api: in.API, tools: in.Tools, allowed: in.Allowed, echo: response.Get("tools")}
	for _, function := range in.Params["functions"].Array() {
		offered.tools = append(offered.tools, function.Raw)
		d.change("the older `functions` are offered as `tools`")
	}
	found := d.catalog.find(offered)
	for _, change := range found.changes {
		d.change(change)
	}
	return found.set, found.err
}

// choice returns the request's tool choice, where a suite can state it and it is not the default.
func (d *decoder) choice(in *wire.Incoming, set *toolset) string {
	older := in.Params["function_call"]
	choice := cmp.Or(in.ToolChoice, older.Str, older.Get("name").Str)
	forced := tool.Find(set.tools, choice)
	switch {
	case len(set.tools) == 0 || choice == "" || choice == "auto":
		return ""
	case choice == "none" || choice == "required" || forced != nil && tool.IsFunction(forced):
		return choice
	case forced != nil:
		d.change("a suite can force only a function, so another forced tool becomes `tool_choice: required`")
		return "required"
	}
	d.change("`tool_choice` names no offered tool, and is left out")
	return ""
}

var (
	// notASetting matches the members of a request that say who asked, or that we write ourselves.
	notASetting = regexp.MustCompile(`(?i)key|header|^litellm|^(?:user|(?:client_)?metadata|safety_identifier|` +
		`conversation|stream_options|n|functions|function_call|instructions|input|messages|` +
		`api_base|base_url|max_retries)$`)
	// bookkeeping is the settings that have no bearing on an answer.
	bookkeeping = []string{"store", "include", "service_tier"}
)

// settings returns the further members of the request, which only the recording holds.
func (d *decoder) settings(in *wire.Incoming) map[string]json.RawMessage {
	if in.Params["n"].Int() > 1 {
		d.change("only the first of several choices (`n`) is expected")
	}
	settings := map[string]json.RawMessage{}
	for key, value := range in.Params {
		v, err := jsonx.ParseLoose([]byte(value.Raw))
		if err != nil || notASetting.MatchString(key) || withhold.IsCredential(key) {
			continue
		}
		settings[key] = d.masks.Value(v).Append(nil)
		if !slices.Contains(bookkeeping, key) {
			d.change("a suite holds no settings; give a live run --param for " + jsonx.Quote(phrase.Clip(key, 40)))
		}
	}
	return withhold.Params(settings)
}
