package anthropic

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const statusOverloaded = 529

// statuses holds the status that goes with each type of error.
var statuses = map[string]int{
	"invalid_request_error": http.StatusBadRequest,
	"authentication_error":  http.StatusUnauthorized,
	"billing_error":         http.StatusPaymentRequired,
	"permission_error":      http.StatusForbidden,
	"not_found_error":       http.StatusNotFound,
	"conflict_error":        http.StatusConflict,
	"request_too_large":     http.StatusRequestEntityTooLarge,
	"rate_limit_error":      http.StatusTooManyRequests,
	"api_error":             http.StatusInternalServerError,
	"timeout_error":         http.StatusGatewayTimeout,
	"overloaded_error":      statusOverloaded,
}

// All of these are an invalid_request_error, so the wording has to serve. A message opens with the member at fault.
var (
	saysSpent    = lazy.Regexp(`reached your specified (workspace )?api usage limits`)
	saysTooLarge = lazy.Regexp(`exceed context limit|too many (strict tools|optional parameters|parameters with)|` +
		`grammar is too large|schema is too complex|^tools: .*(at most|too many)`)
	aboutTheCase = lazy.Regexp(`^(messages|system|tools|tool_choice|output_config\.format)\b`)
	aboutSetting = lazy.Regexp(`^\W?(max_tokens|temperature|top_[pk]|thinking[.:]|output_config|anthropic-\w+)|` +
		`effort (level|parameter)|does not support thinking|thinking is not supported`)
)

func isError(body gjson.Result) bool {
	return body.Get("type").Str == "error" || wire.CarriesError(body.Get("error"))
}

func (codec) ReadError(status int, body string) *wire.Failure {
	failure := wire.Classify(status, body)
	if !wire.ValidJSON(body) {
		return failure
	}
	detail := gjson.Get(body, "error")
	if implied, known := statuses[detail.Get("type").Str]; known && failure.Status == http.StatusOK {
		// Once a stream has begun, only the type tells.
		failure.Class = wire.Classify(implied, body).Class
	}
	words := strings.ToLower(failure.Message)
	switch {
	case detail.Get("details.error_code").Str == "enforced_spend_limit_reached", saysSpent().MatchString(words):
		failure.Class = wire.NoQuota
	case failure.Class != wire.BadRequest && failure.Class != wire.BadParameter:
	case saysTooLarge().MatchString(words):
		failure.Class = wire.TooLarge
	case aboutTheCase().MatchString(words):
		failure.Class = wire.BadRequest
	case aboutSetting().MatchString(words):
		failure.Class = wire.BadParameter
	}
	return failure
}

func (codec) WriteError(refusal *wire.Refusal) []byte {
	return fmt.Appendf(nil, `{"type":"error","error":{"type":%q,"message":%s},"request_id":null}`,
		errorType(refusal.Status), jsonx.Quote(refusal.Message))
}

func errorType(status int) string {
	for kind, itsStatus := range statuses {
		if itsStatus == status {
			return kind
		}
	}
	if status >= http.StatusInternalServerError {
		return "api_error"
	}
	return "invalid_request_error"
}
