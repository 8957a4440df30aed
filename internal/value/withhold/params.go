package withhold

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Placeholder stands for what is withheld. It needs no quoting in a shell, a URL or a parameter.
const Placeholder = "WITHHELD"

// Recordings hash the placeholders, so a change to these rules must keep the older ones found.
var (
	placeholder = lazy.Regexp(`^` + Placeholder + `(-[0-9a-f]{20})?$`)
	// credentialName is narrow, since two values under such a name share their recorded answers.
	// eos_token and prompt_cache_key, for instance, are settings.
	credentialName = lazy.Regexp(`^(token|auth|bearer|cookie|jwt)$|(authorization|password|passwd|secret|` +
		`credentials?|(api|access|secret|private|subscription|auth|license)key(id)?|` +
		`(api|access|auth|bearer|session|refresh|security|hf)token)$`)
	// choiceName matches the paths of settings that take one of a provider's few words.
	choiceName = lazy.Regexp(`(^|\.)(reasoning_effort|reasoning_format|verbosity|service_tier|truncation|` +
		`modalities|include|samplers|prompt_cache_retention|thinking_level|reasoning\.(effort|summary)|` +
		`output_config\.effort|thinkingLevel|` +
		`(thinking|cache_control)\.type|provider\.(sort|data_collection|quantizations))$`)
	choiceWord = lazy.Regexp(`^([a-z_.]{1,40}|[a-z]{0,4}\d{1,2}h?)$`)
	// outputName matches the paths of settings that spell out what the model may write, as a suite does.
	outputName = lazy.Regexp(`^(extra_body\.)?(stop|stop_sequences|tool_choice|response_format|text\.format|` +
		`grammar|json_schema|structured_outputs|guided_(choice|json|regex|grammar))(\.|$)`)
)

// Text is a value that is withheld from a parameter.
type Text struct {
	// Name is that of the member which holds it.
	Name, Value string
	// Credential is set where the value says who asks, and so cannot change an answer.
	Credential bool
}

// Params returns parameters as a file may hold them. A credential becomes the bare placeholder, so that it
// can be rotated. Other text becomes one with a digest, so that different settings stay different.
// Placeholders stay as they are.
func Params(params map[string]json.RawMessage) map[string]json.RawMessage {
	return rewrite(params, func(text Text) *jsonx.Value {
		switch {
		case placeholder().MatchString(text.Value):
			return jsonx.NewString(text.Value)
		case text.Credential:
			return jsonx.NewString(Placeholder)
		}
		return jsonx.NewString(Placeholder + "-" + Digest(text.Value))
	})
}

// WithoutCredentials returns parameters with their credentials left out.
func WithoutCredentials(params map[string]json.RawMessage) map[string]json.RawMessage {
	return rewrite(params, func(text Text) *jsonx.Value {
		if text.Credential {
			return nil
		}
		return jsonx.NewString(text.Value)
	})
}

// Texts returns the values that Params withholds.
func Texts(params map[string]json.RawMessage) []Text {
	var texts []Text
	rewrite(params, func(text Text) *jsonx.Value {
		texts = append(texts, text)
		return nil
	})
	return texts
}

// Unfilled reports whether the text is itself a placeholder.
func (t Text) Unfilled() bool { return placeholder().MatchString(t.Value) }

// Digest stands for a text that may be secret. It is stretched, which makes guessing a short text dearer.
func Digest(text string) string {
	const rounds, length = 2048, 10
	sum, _ := pbkdf2.Key(sha256.New, text+"\n", []byte("tooltrial withheld text"), rounds, length)
	return hex.EncodeToString(sum)
}

// rewrite puts what replace returns in the place of each value that is not safe to keep. Nil leaves it out.
func rewrite(params map[string]json.RawMessage, replace func(Text) *jsonx.Value) map[string]json.RawMessage {
	result := make(map[string]json.RawMessage, len(params))
	for name, raw := range params {
		value, err := jsonx.ParseLoose(raw)
		if err != nil {
			value = jsonx.NewString(string(raw))
		}
		if rewritten := rewriteValue([]string{name}, value, replace); rewritten != nil {
			result[name] = rewritten.Append(nil)
		}
	}
	return result
}

func rewriteValue(path []string, value *jsonx.Value, replace func(Text) *jsonx.Value) *jsonx.Value {
	switch value.Kind {
	case jsonx.Array:
		list := jsonx.NewArray()
		for _, item := range value.Items {
			if rewritten := rewriteValue(path, item, replace); rewritten != nil {
				list.Items = append(list.Items, rewritten)
			}
		}
		return list
	case jsonx.Object:
		object := jsonx.NewObject()
		for _, member := range value.Members {
			member.Value = rewriteValue(append(slices.Clip(path), member.Key), member.Value, replace)
			if member.Value != nil {
				object.Members = append(object.Members, member)
			}
		}
		return object
	}
	name := path[len(path)-1]
	text := Text{Name: name, Value: value.Text, Credential: credentialName().MatchString(folded(name))}
	if isSafe(strings.Join(path, "."), value.Kind, text) {
		return value
	}
	return replace(text)
}

func isSafe(path string, kind jsonx.Kind, text Text) bool {
	switch {
	case text.Value == "" || kind == jsonx.Null || kind == jsonx.Bool || outputName().MatchString(path):
		return true
	case kind == jsonx.Number:
		// A long number under a credential's name is a key made of digits; a short one may be a token's id.
		return !text.Credential || len(text.Value) < 8
	}
	return choiceName().MatchString(path) && choiceWord().MatchString(text.Value)
}

var separators = strings.NewReplacer("_", "", "-", "")

func folded(name string) string { return separators.Replace(strings.ToLower(name)) }
