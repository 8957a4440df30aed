package withhold

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const maskedJSON = `"` + masked + `"`

var (
	maybeCredential = lazy.Regexp(
		`(?i)keys?(?:_id)?$|secret|passw|auth(?:$|[^o]|oriz)|credential|token$|cookie|signature|bearer|jwt`)
	// ordinaryNames only look like credentials.
	ordinaryNames = []string{"prompt_cache_key", ":authority"}
	// shownToModel are the members whose keys are the application's own, such as a parameter named api_key.
	shownToModel = []string{
		"model", "messages", "input", "instructions", "functions", "response_format", "text", "tool_choice",
		"prediction", "guided_json", "json_schema", "structured_outputs", "chat_template_kwargs", "logit_bias",
	}
)

// IsCredential reports whether a member or a header of this name holds a credential.
func IsCredential(name string) bool {
	return maybeCredential().MatchString(name) && !slices.Contains(ordinaryNames, name)
}

// Request returns another program's request without the credentials in its address, its headers and the members that
// no model is shown. The secrets must also be masked in the reply.
func Request(body string, header http.Header, addresses ...*url.URL) (string, Secrets) {
	var s scrubber
	for name, values := range header {
		if IsCredential(name) {
			s.note(strings.Join(values, " "))
		}
	}
	for _, address := range addresses {
		s.noteAddress(address)
	}
	if root := gjson.Parse(body); root.IsObject() && jsonx.Valid([]byte(body)) {
		body = rewriteParts(root, s.setting)
	}
	secrets := SecretsOf(new(url.URL), s.found...)
	return secrets.Mask(body), secrets
}

type scrubber struct{ found []string }

// note takes each word of a text such as "Bearer abc" for a secret. Those too short to be one are dropped later.
func (s *scrubber) note(text string) {
	isSeparator := func(r rune) bool { return r == ' ' || r == ';' }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		s.found = append(s.found, word)
		if _, value, _ := strings.Cut(word, "="); value != "" {
			s.found = append(s.found, value) // of a cookie
		}
	}
}

func (s *scrubber) noteAddress(address *url.URL) {
	if address == nil {
		return
	}
	s.found = append(s.found, SecretsOf(address)...)
	for name, values := range address.Query() {
		if IsCredential(name) {
			s.found = append(s.found, values...)
		}
	}
}

// setting cleans a member of the request itself.
func (s *scrubber) setting(name string, value gjson.Result) string {
	switch {
	case slices.Contains(shownToModel, name):
		return value.Raw
	case name == "tools" && !strings.Contains(value.Raw, `"server_label"`):
		return value.Raw
	case name == "tools":
		return rewriteParts(value, s.tool)
	}
	return s.member(name, value)
}

// tool cleans a hosted MCP tool, which carries its own credentials.
func (s *scrubber) tool(_ string, definition gjson.Result) string {
	if !definition.Get("server_label").Exists() {
		return definition.Raw
	}
	if address, err := url.Parse(definition.Get("server_url").Str); err == nil {
		s.noteAddress(address)
	}
	for _, value := range definition.Get("headers").Map() {
		s.note(value.Str)
	}
	return rewriteParts(definition, s.member)
}

func (s *scrubber) member(name string, value gjson.Result) string {
	switch {
	case IsCredential(name):
		return s.credential(name, value)
	case strings.HasSuffix(strings.ToLower(name), "headers"):
		return rewriteParts(value, s.header)
	case value.Type == gjson.String:
		return s.address(value)
	}
	return rewriteParts(value, s.member)
}

func (s *scrubber) credential(_ string, value gjson.Result) string {
	if value.Type != gjson.String {
		return rewriteParts(value, s.credential)
	}
	// A key file is a whole document, whose words are no secrets.
	if len(strings.Fields(value.Str)) > 2 {
		s.found = append(s.found, value.Str)
	} else {
		s.note(value.Str)
	}
	return maskedJSON
}

// header masks every header that a body carries, as any name may stand for a key.
func (s *scrubber) header(name string, value gjson.Result) string {
	if IsCredential(name) {
		s.note(value.Str)
	}
	return maskedJSON
}

// address takes the user and the query out of a text that is a URL.
func (s *scrubber) address(value gjson.Result) string {
	address, err := url.Parse(value.Str)
	if err != nil || address.Host == "" || address.User == nil && address.RawQuery == "" {
		return value.Raw
	}
	s.noteAddress(address)
	s.found = append(s.found, value.Str)
	address.User = nil
	address.RawQuery = ""
	return jsonx.Quote(address.String())
}

// rewriteParts passes each member or item of v through clean. It returns v's own text if none changes.
func rewriteParts(v gjson.Result, clean func(name string, value gjson.Result) string) string {
	if v.Type != gjson.JSON {
		return v.Raw
	}
	var parts []string
	changed := false
	v.ForEach(func(name, value gjson.Result) bool {
		part := clean(name.Str, value)
		changed = changed || part != value.Raw
		if v.IsObject() {
			part = name.Raw + ":" + part
		}
		parts = append(parts, part)
		return true
	})
	switch {
	case !changed:
		return v.Raw
	case v.IsObject():
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}
