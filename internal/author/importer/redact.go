package importer

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	mask = "[redacted]"
	// addressMask keeps a call valid where a schema asks for an e-mail address.
	addressMask = "redacted@example.invalid"
)

// redactor masks decoded text, so that neither an escape nor a stream's fragments hide a match.
type redactor struct {
	patterns      []*regexp.Regexp
	keepAddresses bool
}

func newRedactor(expressions []string) (r redactor, err error) {
	for _, expression := range expressions {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return r, fmt.Errorf("--redact: %w", err)
		}
		if pattern.MatchString("") {
			return r, fmt.Errorf("--redact: %s matches the empty text, and so everywhere", expression)
		}
		r.patterns = append(r.patterns, pattern)
	}
	return r, nil
}

func (r redactor) plain(text string) string {
	for _, pattern := range r.patterns {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string {
			if r.keepAddresses && strings.Contains(found, "@") {
				return addressMask
			}
			return mask
		})
	}
	return text
}

// text masks within JSON where the text is JSON, which then stays so.
func (r redactor) text(text string) string {
	if v, err := jsonx.ParseLoose([]byte(text)); err == nil && (v.Is(jsonx.Object) || v.Is(jsonx.Array)) {
		if masked := r.value(v).String(); masked != v.String() {
			text = masked
		}
		return r.spanning(text)
	}
	return r.plain(text)
}

// spanning masks the matches that run over several of a JSON text's tokens, as that of a key with its value does.
func (r redactor) spanning(text string) string {
	pieces := strings.Split(text, addressMask)
	for i, piece := range pieces {
		pieces[i] = r.plain(piece)
	}
	return strings.Join(pieces, addressMask)
}

func (r redactor) value(v *jsonx.Value) *jsonx.Value {
	if v == nil || len(r.patterns) == 0 {
		return v
	}
	masked := &jsonx.Value{Kind: v.Kind, Text: v.Text}
	if v.Is(jsonx.String) || v.Is(jsonx.Number) && r.plain(v.Text) != v.Text {
		return jsonx.NewString(r.text(v.Text))
	}
	for _, item := range v.Items {
		masked.Items = append(masked.Items, r.value(item))
	}
	for _, member := range v.Members {
		if key := r.plain(member.Key); key == member.Key {
			masked.Add(key, r.value(member.Value))
		} else {
			masked.Set(key, r.value(member.Value))
		}
	}
	return masked
}

// apply masks an exchange's messages, and makes its reply anew, without the reasoning and echoes of the original.
func (r redactor) apply(x *exchange) {
	if len(r.patterns) == 0 {
		return
	}
	r.keepAddresses = slices.ContainsFunc(x.set.tools, func(d *tool.Definition) bool {
		return bytes.Contains(d.Parameters, []byte(`"format":"email"`))
	})
	for i := range x.messages {
		r.message(&x.messages[i])
	}
	x.answer = client.NewAnswer(x.api(), http.StatusOK, x.answer.Reply.Rewrite(x.api(), r.text))
}

func (r redactor) message(m *wire.Message) {
	m.Text = r.text(m.Text)
	m.Name = r.plain(m.Name)
	m.Media = r.value(m.Media)
	m.CallID = r.plain(m.CallID)
	for i := range m.Calls {
		call := &m.Calls[i]
		call.ID = r.plain(call.ID)
		call.Name = r.plain(call.Name)
		call.Arguments = r.text(call.Arguments)
	}
	for i, id := range m.FreeForm {
		m.FreeForm[i] = r.plain(id)
	}
}
