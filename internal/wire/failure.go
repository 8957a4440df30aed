package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Class sorts what is not a model's answer. Run files store it as the kind of an error.
type Class string

// The classes of failure.
const (
	BadKey       Class = "bad_key"
	NoQuota      Class = "no_quota"
	NotFound     Class = "not_found"
	BadParameter Class = "bad_parameter"
	NotSetUp     Class = "not_set_up"
	BadRequest   Class = "bad_request"
	TooLarge     Class = "too_large"
	RateLimited  Class = "rate_limited"
	ServerError  Class = "server_error"
	BrokenReply  Class = "broken_reply"
	Oversized    Class = "oversized_reply"
	TimedOut     Class = "timeout"
	Unreachable  Class = "unreachable"
)

// Passes reports whether asking again may help.
func (c Class) Passes() bool {
	return c == RateLimited || c == ServerError || c == BrokenReply || c == TimedOut || c == Unreachable
}

// RefusesRequest reports whether the server turned down this very request, and would again.
func (c Class) RefusesRequest() bool { return c == BadRequest || c == BadParameter || c == TooLarge }

// Failure is a request that got no answer from the model.
type Failure struct {
	Class   Class
	Status  int
	Message string
	// RetryAfter is the delay that the body asks for, if any.
	RetryAfter time.Duration

	rejectsCall bool
	attempt     string
}

func (f *Failure) Error() string {
	if f.Status == 0 || f.Status == http.StatusOK {
		return f.Message
	}
	return fmt.Sprintf("status %d: %s", f.Status, f.Message)
}

func broken(message string) *Failure { return &Failure{Class: BrokenReply, Message: message} }

// Providers share no codes for these, so the wording has to serve.
var (
	saysTooLarge  = regexp.MustCompile(`context.(length|size|window)|too many (tools|functions|tokens)|prompt is too long|request too large|maximum (prompt length|number of (items|tools|tokens))|at most \d+ (tools|function)|tools.{0,40}array too long|above_max_length tools$`)
	saysNotSetUp  = regexp.MustCompile(`enable-auto-tool-choice|tool-call-parser|--jinja|(does not|doesn't) support (tool|function)|must be verified`)
	saysFlagged   = regexp.MustCompile(`moderation|flagged`)
	saysBadKey    = regexp.MustCompile(`(incorrect|invalid|missing|no).api.key|api.key.(not valid|invalid|expired)`)
	saysNoModel   = regexp.MustCompile(`model_not_found|deploymentnotfound|model.{0,100}(does not exist|not found|not exist)|(invalid|unknown|not a valid) model`)
	saysParameter = regexp.MustCompile(`(unsupported|unknown|unrecognized).(parameter|value|request argument)|extra inputs are not permitted`)
	aboutTheCase  = regexp.MustCompile(`^(messages|input|tool|parallel_tool_calls|functions|response_format|text|prompt)`)
)

// classify reads an error in any provider's shape.
func classify(status int, body string) *Failure {
	var detail gjson.Result
	if validJSON(body) {
		if detail = gjson.Parse(body); detail.IsArray() {
			detail = detail.Get("0")
		}
		if inner := detail.Get("error"); inner.IsObject() {
			detail = inner
		}
	}
	message := cmp.Or(detail.Get("message").String(), detail.Get("error").String(), detail.Get("detail").String(), strings.TrimSpace(body), http.StatusText(status))
	if raw := detail.Get("metadata.raw").Str; raw != "" {
		message += ": " + raw
	}
	if code := cmp.Or(detail.Get("status_code").Int(), detail.Get("code").Int()); status == http.StatusOK && code >= 400 && code < 600 {
		status = int(code)
	}
	f := &Failure{Status: status, Message: phrase.Clip(message, 1000), attempt: detail.Get("failed_generation").String()}
	for _, delay := range detail.Get("details.#.retryDelay").Array() {
		f.RetryAfter, _ = time.ParseDuration(delay.Str)
	}
	codes, param := strings.ToLower(detail.Get("type").String()+" "+detail.Get("code").String()), detail.Get("param").Str
	words := strings.ToLower(f.Message) + " " + codes + " " + param
	f.rejectsCall = blamesCall(status, words)
	f.Class = classOf(status, codes, words, param)
	return f
}

func classOf(status int, codes, words, param string) Class {
	switch {
	case strings.Contains(codes, "insufficient_quota") || strings.Contains(codes, "credit_balance_exhausted") || strings.Contains(words, "credit balance is too low") || status == http.StatusPaymentRequired:
		return NoQuota
	case saysNotSetUp.MatchString(words):
		return NotSetUp
	case blamesPolicy(status, words) || status == http.StatusForbidden && saysFlagged.MatchString(words):
		return BadRequest
	// One request that is larger than a minute's allowance never passes.
	case status == http.StatusTooManyRequests && strings.HasPrefix(words, "request too large"):
		return TooLarge
	case status == http.StatusTooManyRequests || strings.Contains(codes, "rate_limit") && status != http.StatusRequestEntityTooLarge:
		return RateLimited
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status < 500 && saysBadKey.MatchString(words):
		return BadKey
	case status == http.StatusRequestEntityTooLarge || (status < 500 || strings.Contains(codes, "context")) && saysTooLarge.MatchString(words):
		return TooLarge
	// Groq sends 498 when it is full, and gateways 499.
	case status >= 498 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return ServerError
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3 || saysNoModel.MatchString(words):
		return NotFound
	case status < 400 && !strings.Contains(codes, "invalid_"):
		return ServerError
	case !aboutTheCase.MatchString(param) && (param != "" || saysParameter.MatchString(words)):
		return BadParameter
	}
	return BadRequest
}

// carriesError reports whether an error member holds one: servers also send null, "" and {}.
func carriesError(member gjson.Result) bool {
	return member.Str != "" || member.IsObject() && len(member.Map()) > 0
}
