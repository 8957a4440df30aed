package wire

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func anyOf(patterns ...string) func() *regexp.Regexp { return lazy.Regexp(strings.Join(patterns, "|")) }

// Providers share no codes for these, so the wording has to serve.
var (
	saysTooLarge = anyOf(
		`context.(length|size|window)|too many (tools|functions|tokens)|prompt is too long|request too large`,
		`maximum (prompt length|number of (items|tools|tokens))|at most \d+ (tools|function)`,
		`tools.{0,40}array too long|above_max_length tools$`)
	// llama.cpp answers 500 for a text that its embedder cannot take.
	saysTooLong  = anyOf(`input.{0,30}too large to process|larger than the max context`)
	saysWrongAPI = anyOf(`use (the )?/?v1/responses|only supported in /?v1/responses`,
		`function tools with reasoning_effort`)
	saysNotSetUp = anyOf(
		`enable-auto-tool-choice|tool-call-parser|--jinja`,
		`(does not|doesn't) support (tool|function)|must be verified`)
	saysNoModel = anyOf(
		`model_not_found|deploymentnotfound|model.{0,100}(does not exist|not found|not exist)`,
		`(invalid|unknown|not a valid) model`)
	saysParameter = anyOf(
		`(unsupported|unknown|unrecognized).(parameter|value|request argument)|extra inputs are not permitted`)
	saysFlagged  = anyOf(`moderation|flagged`)
	saysBadKey   = anyOf(`(incorrect|invalid|missing|no).api.key|api.key.(not valid|invalid|expired)`)
	aboutTheCase = anyOf(`^(messages|input|tool|parallel_tool_calls|functions|response_format|text|prompt)`)
)

// complaint is what an error says, in lower case.
type complaint struct {
	status int
	// codes holds its type and code, and words those with its message and param.
	codes, words, param string
}

// Classify reads an error in any provider's shape. Under a status of 200, a code in the body stands for the status.
func Classify(status int, body string) *Failure {
	detail := errorDetail(body)
	message := cmp.Or(detail.Get("message").String(), detail.Get("error").String(), detail.Get("detail").String(),
		strings.TrimSpace(body), http.StatusText(status))
	if raw := detail.Get("metadata.raw").Str; raw != "" { // OpenRouter passes on the provider's own words
		message += ": " + raw
	}
	code := cmp.Or(detail.Get("status_code").Int(), detail.Get("code").Int())
	if status == http.StatusOK && code >= 400 && code < 600 {
		status = int(code)
	}
	f := &Failure{Status: status, Message: phrase.Clip(message, 1000)}
	f.attempt = detail.Get("failed_generation").String()
	for _, delay := range detail.Get("details.#.retryDelay").Array() {
		f.RetryAfter, _ = time.ParseDuration(delay.Str)
	}
	c := complaint{status: status, param: detail.Get("param").Str}
	c.codes = strings.ToLower(detail.Get("type").String() + " " + detail.Get("code").String())
	c.words = strings.ToLower(f.Message) + " " + c.codes + " " + c.param
	f.RejectsCall = blamesCall(status, c.words)
	f.Class = c.class()
	return f
}

func errorDetail(body string) gjson.Result {
	if !ValidJSON(body) {
		return gjson.Result{}
	}
	detail := gjson.Parse(body)
	if detail.IsArray() {
		detail = detail.Get("0")
	}
	if inner := detail.Get("error"); inner.IsObject() {
		return inner
	}
	return detail
}

func (c complaint) says(pattern func() *regexp.Regexp) bool { return pattern().MatchString(c.words) }

func (c complaint) hasCode(code string) bool { return strings.Contains(c.codes, code) }

func (c complaint) is(statuses ...int) bool { return slices.Contains(statuses, c.status) }

// class goes from the most particular reading to the most general.
func (c complaint) class() Class {
	switch {
	case c.hasCode("insufficient_quota"), c.hasCode("credit_balance_exhausted"), c.hasCode("spend_limit_exceeded"),
		strings.Contains(c.words, "credit balance is too low"), c.is(http.StatusPaymentRequired):
		return NoQuota
	case c.says(saysWrongAPI):
		return WrongAPI
	case c.says(saysTooLong):
		return TooLarge
	case c.says(saysNotSetUp):
		return NotSetUp
	case blamesPolicy(c.status, c.words), c.is(http.StatusForbidden) && c.says(saysFlagged):
		return BadRequest
	// One request that is larger than a minute's allowance never passes.
	case c.is(http.StatusTooManyRequests) && strings.HasPrefix(c.words, "request too large"):
		return TooLarge
	case c.is(http.StatusTooManyRequests), c.hasCode("rate_limit") && !c.is(http.StatusRequestEntityTooLarge):
		return RateLimited
	case c.is(http.StatusUnauthorized, http.StatusForbidden), c.status < 500 && c.says(saysBadKey):
		return BadKey
	case c.is(http.StatusRequestEntityTooLarge), (c.status < 500 || c.hasCode("context")) && c.says(saysTooLarge):
		return TooLarge
	// Groq sends 498 when it is full, and gateways 499.
	case c.status >= 498, c.is(http.StatusRequestTimeout, http.StatusConflict):
		return ServerError
	case c.is(http.StatusNotFound, http.StatusMethodNotAllowed), c.status/100 == 3, c.says(saysNoModel):
		return NotFound
	case c.status < 400 && !c.hasCode("invalid_"):
		return ServerError
	case !aboutTheCase().MatchString(c.param) && (c.param != "" || c.says(saysParameter)):
		return BadParameter
	}
	return BadRequest
}

// CarriesError reports whether an error member holds one: servers also send null, "" and {}.
func CarriesError(member gjson.Result) bool {
	return member.Str != "" || member.IsObject() && len(member.Map()) > 0
}
