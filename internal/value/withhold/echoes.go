package withhold

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Echoes is what one server is sent that must not come back into a file.
type Echoes struct {
	// certain holds the credentials, which are masked wherever they stand.
	certain Secrets
	// doubtful holds the other withheld texts. Any of them may be an ordinary word of the model's.
	doubtful []doubtfulText
	// short holds texts that replies contain by chance, so they are masked only where they are plainly an echo.
	short []shortText
}

type doubtfulText struct {
	spellings Secrets
	// inRequest is the text as a request spells it, which the parameters account for inParams times.
	inRequest []byte
	inParams  int
}

type shortText struct{ asMember, asWord *regexp.Regexp }

// protocolWords are those that replies are made of. To mask a part of one would break the reply.
const protocolWords = "chat.completion.chunk choices message assistant content refusal tool_calls finish_reason " +
	"function_call_arguments.delta custom_tool_call response.output_item.added response.output_text.done " +
	"response.completed response.incomplete in_progress reasoning_content summary_text commentary final_answer " +
	"content_filter length stop index role type name call_id status error usage prompt_tokens completion_tokens " +
	"input_tokens output_tokens cached_tokens thinking object " +
	"content_block_start content_block_delta content_block_stop message_start message_delta message_stop tool_use " +
	"input_json_delta partial_json stop_reason end_turn candidates functionCall finishReason usageMetadata"

// EchoesOf returns those of a server at an address, which gets a key, further headers and parameters.
func EchoesOf(base *url.URL, key string, headers map[string]string, params map[string]json.RawMessage) Echoes {
	var e Echoes
	credentials := []string{key}
	for _, value := range headers {
		credentials = append(credentials, strings.TrimPrefix(value, "Bearer "))
	}
	texts := Texts(params)
	for _, part := range AddressParts(base) {
		texts = append(texts, Text{Value: part})
	}
	for _, text := range texts {
		switch {
		case strings.Contains(protocolWords, text.Value):
		case len(text.Value) < shortestSecret:
			e.short = append(e.short, newShortText(text))
		case text.Credential:
			credentials = append(credentials, text.Value, strings.TrimPrefix(text.Value, "Bearer "))
		default:
			e.doubtful = append(e.doubtful, newDoubtfulText(text.Value, params))
		}
	}
	e.certain = SecretsOf(base, credentials...)
	return e
}

func newDoubtfulText(value string, params map[string]json.RawMessage) doubtfulText {
	text := doubtfulText{spellings: spellings(value), inRequest: []byte(unquoted(jsonx.Quote(value)))}
	for _, param := range params {
		text.inParams += bytes.Count(param, text.inRequest)
	}
	return text
}

func newShortText(text Text) shortText {
	name := regexp.QuoteMeta(jsonx.Quote(text.Name))
	return shortText{
		asMember: regexp.MustCompile(`(` + name + `:\s*)` + regexp.QuoteMeta(jsonx.Quote(text.Value))),
		asWord:   regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(text.Value, "?")) + `($|\W)`),
	}
}

// Secrets leaves out a text that the request also holds in its prompt, tools or model's name.
// Files hold that one anyway, and the model may rightly use it.
func (e Echoes) Secrets(request []byte) Secrets {
	if len(e.doubtful) == 0 {
		return e.certain
	}
	secrets := slices.Clone(e.certain)
	for _, text := range e.doubtful {
		if bytes.Count(request, text.inRequest) <= text.inParams {
			secrets = append(secrets, text.spellings...)
		}
	}
	slices.SortStableFunc(secrets, longestFirst)
	return secrets
}

// MaskMembers masks the short texts where a reply repeats them under their own names.
func (e Echoes) MaskMembers(body string) string {
	for _, text := range e.short {
		body = text.asMember.ReplaceAllString(body, `${1}"`+masked+`"`)
	}
	return body
}

// MaskWords masks the short texts where they are words of an error's message.
func (e Echoes) MaskWords(message string) string {
	for _, text := range e.short {
		message = text.asWord.ReplaceAllString(message, "${1}"+masked+"${2}")
	}
	return message
}
