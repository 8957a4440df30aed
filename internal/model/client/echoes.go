package client

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// echoes is what one server is sent that must not come back into a file.
type echoes struct {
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

func echoesOf(base *url.URL, config Config) echoes {
	var e echoes
	credentials := []string{config.Key}
	for _, value := range config.Headers {
		credentials = append(credentials, strings.TrimPrefix(value, "Bearer "))
	}
	texts := withhold.Texts(config.Params)
	for _, part := range withhold.AddressParts(base) {
		texts = append(texts, withhold.Text{Value: part})
	}
	for _, text := range texts {
		switch {
		case strings.Contains(protocolWords, text.Value):
		case len(text.Value) < shortestSecret:
			e.short = append(e.short, newShortText(text))
		case text.Credential:
			credentials = append(credentials, text.Value, strings.TrimPrefix(text.Value, "Bearer "))
		default:
			e.doubtful = append(e.doubtful, newDoubtfulText(text.Value, config))
		}
	}
	e.certain = SecretsOf(base, credentials...)
	return e
}

func newDoubtfulText(value string, config Config) doubtfulText {
	text := doubtfulText{spellings: spellings(value), inRequest: []byte(unquoted(jsonx.Quote(value)))}
	for _, param := range config.Params {
		text.inParams += bytes.Count(param, text.inRequest)
	}
	return text
}

func newShortText(text withhold.Text) shortText {
	name := regexp.QuoteMeta(jsonx.Quote(text.Name))
	return shortText{
		asMember: regexp.MustCompile(`(` + name + `:\s*)` + regexp.QuoteMeta(jsonx.Quote(text.Value))),
		asWord:   regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(text.Value, "?")) + `($|\W)`),
	}
}

// secrets leaves out a text that the request also holds in its prompt, tools or model's name.
// Files hold that one anyway, and the model may rightly use it.
func (e echoes) secrets(request []byte) Secrets {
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

func (e echoes) mask(text string) string { return e.secrets(nil).Mask(text) }

// Decode is NewAnswer for this server's reply to a request, without the secrets that it echoes.
func (c *Client) Decode(api *wire.API, request []byte, status int, body string) *Answer {
	e := c.echoes
	for _, text := range e.short {
		body = text.asMember.ReplaceAllString(body, `${1}"`+masked+`"`)
	}
	answer := e.secrets(request).Answer(api, status, body)
	if answer.Failure != nil {
		for _, text := range e.short {
			answer.reword(text.asWord.ReplaceAllString(answer.Failure.Message, "${1}"+masked+"${2}"))
		}
	}
	return answer
}
