package sent

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Arrival is a request as it came from a program.
type Arrival struct {
	API      *wire.API
	Document string
	Header   http.Header
	// Prompt is the one that the program was given, at Started.
	Prompt  string
	Started time.Time
}

const (
	systemMark = "⟦system⟧"
	promptMark = "⟦prompt⟧"
)

// unseenMembers tell the provider who is asking, and are shown to no model.
var unseenMembers = []string{"metadata", "user", "safety_identifier", "prompt_cache_key", "client_metadata", "labels"}

// Read marks what is passing in a request. ids tells the ones that each launch makes afresh. earlier may be nil, or is
// the request that a recording holds in its place.
func (reader *Reader) Read(a Arrival, ids IDs, earlier *recording.Sent) (*Request, error) {
	body, unseen, err := a.parse()
	if err != nil {
		return nil, err
	}
	stored := recording.Sent{}
	stored.API = a.API.Name
	stored.Headers = betaHeaders(a.Header)
	rewritten := markPrompt(body, a.API, a.Prompt)
	marks := newMarker(a, ids, earlier)
	stored.Prompt = marks.text("", rewritten)
	marks.document(body)
	if !a.API.IsSide() {
		stored.System = markSystem(body, a.API)
		for _, listed := range body.Get("tools").List() {
			stored.Tools = append(stored.Tools, listed.Append(nil))
		}
		body.Set("tools", jsonx.NewArray())
	}
	stored.Request = body.Append(nil)
	stored.Dates = marks.dates
	r, err := reader.Restore(stored)
	if err != nil {
		return nil, err
	}
	r.launch = launchValues{marked: marks.values, unseen: unseen}
	return r, nil
}

func (a Arrival) parse() (body *jsonx.Value, unseen []jsonx.Member, _ error) {
	whole, err := jsonx.ParseLoose([]byte(a.Document))
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("it is not JSON: %w", err)
	case !whole.Is(jsonx.Object):
		return nil, nil, errors.New("it is not a JSON object")
	case whole.Get("functions").Given():
		return nil, nil, errors.New("it offers `functions`, which `tools` has replaced; have the program send tools")
	}
	unseen = whole.Keep(func(key string) bool { return slices.Contains(unseenMembers, key) }).Members
	return whole.Without(unseenMembers...), unseen, nil
}

// secrets returns the credentials in the body, such as that of a hosted MCP server.
func (a Arrival) secrets() withhold.Secrets {
	_, secrets := withhold.Request(a.Document, nil, new(url.URL))
	return secrets
}

// betaHeaders returns those that change what a model does. Any other says who is asking, or how.
func betaHeaders(all http.Header) map[string]string {
	headers := map[string]string{}
	for name, values := range all {
		name = strings.ToLower(name)
		bears := strings.Contains(name, "beta") || name == "anthropic-version" || strings.HasPrefix(name, "x-openai-")
		if bears && !withhold.IsCredential(name) {
			headers[name] = strings.Join(values, ",")
		}
	}
	return headers
}

// said returns the texts of a message, or of a member that holds one.
func said(v *jsonx.Value) []*jsonx.Value {
	if v.Is(jsonx.String) {
		return []*jsonx.Value{v}
	}
	var texts []*jsonx.Value
	for _, item := range v.List() {
		texts = append(texts, said(item)...)
	}
	if inner := v.First("content", "parts", "text"); inner != nil && v.Get("tool_use_id") == nil {
		texts = append(texts, said(inner)...)
	}
	return texts
}

// saidBy returns the texts of the conversation's messages that have one of some roles.
func saidBy(body *jsonx.Value, api *wire.API, roles ...string) []*jsonx.Value {
	var texts []*jsonx.Value
	list := body.Get(api.ListKey)
	if list.Is(jsonx.String) && slices.Contains(roles, "user") {
		return said(list)
	}
	for _, message := range list.List() {
		role := message.Get("role").Str()
		if role == "" && message.Get("parts") != nil {
			role = "user" // as Gemini takes it
		}
		if slices.Contains(roles, role) {
			texts = append(texts, said(message)...)
		}
	}
	return texts
}

// markPrompt puts a mark in the place of the prompt. Where the program has rewritten that, it marks the user's last
// text, and returns it.
func markPrompt(body *jsonx.Value, api *wire.API, prompt string) (rewritten string) {
	texts := saidBy(body, api, "user")
	if len(texts) == 0 || api.IsSide() {
		return ""
	}
	prompt = strings.TrimSpace(prompt)
	// A short prompt may also be a word of some other text.
	isIt := func(text string) bool { return strings.TrimSpace(text) == prompt }
	holdsIt := func(text string) bool { return strings.Contains(text, prompt) }
	for _, fits := range []func(string) bool{isIt, holdsIt} {
		for _, v := range slices.Backward(texts) {
			if fits(v.Text) {
				at := strings.LastIndex(v.Text, prompt)
				v.Text = v.Text[:at] + promptMark + v.Text[at+len(prompt):]
				return ""
			}
		}
	}
	last := texts[len(texts)-1]
	rewritten = last.Text
	if rewritten != "" {
		last.Text = promptMark
	}
	return rewritten
}

// markSystem puts a mark in the place of the system prompt, and returns that. Of several, it takes the longest.
func markSystem(body *jsonx.Value, api *wire.API) string {
	texts := saidBy(body, api, "system", "developer")
	texts = append(texts, said(body.First("system", "instructions", "systemInstruction"))...)
	if len(texts) == 0 {
		return ""
	}
	longest := slices.MaxFunc(texts, func(a, b *jsonx.Value) int { return len(a.Text) - len(b.Text) })
	system := longest.Text
	if system != "" {
		longest.Text = systemMark
	}
	return system
}

// HoldsPrompt reports whether the program sent its prompt, or most of the words: it may redact or respell some.
func (a Arrival) HoldsPrompt() bool {
	body := wire.Object(a.Document)
	verbatim := false
	eachText(body.Without("tools"), "", func(_ string, v *jsonx.Value) {
		verbatim = verbatim || strings.Contains(v.Text, strings.TrimSpace(a.Prompt))
	})
	if verbatim {
		return true
	}
	var user strings.Builder
	for _, v := range saidBy(body, a.API, "user") {
		user.WriteString(strings.ToLower(v.Text) + " ")
	}
	words := strings.FieldsFunc(strings.ToLower(a.Prompt), func(r rune) bool { return !unicode.IsLetter(r) })
	total := len(words)
	missing := slices.DeleteFunc(words, func(word string) bool { return strings.Contains(user.String(), word) })
	return 3*len(missing) < total
}
