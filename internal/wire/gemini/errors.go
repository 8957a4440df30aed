package gemini

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Nearly every refusal is a 400 INVALID_ARGUMENT, so the wording has to serve.
var (
	saysTooLarge = lazy.Regexp(`(?i)too many states|at most \d+ function declarations|` +
		`too many function declarations|input token count.{0,40}exceeds|payload size exceeds`)
	saysNoCalling = lazy.Regexp(`(?i)function calling is not (enabled|supported)|instruction is not enabled`)
	saysParameter = lazy.Regexp(`(?i)unknown name "[^"]*":|generation_?config|safety_?settings|` +
		`thinking.?(budget|level|config)|budget \d+ is invalid`)
	aboutTheCase  = lazy.Regexp(`(?i)response_?(json_?)?schema|tools\[|contents\[`)
	saysNoneGiven = lazy.Regexp(`limit: 0($|[^.\d]|\.($|\D))`)
)

func (codec) ReadError(status int, body string) *wire.Failure { return readError(status, body) }

// readError adds Google's own rules to those that all providers share.
func readError(status int, body string) *wire.Failure {
	failure := wire.Classify(status, body)
	if !wire.ValidJSON(body) {
		return failure
	}
	detail := gjson.Get(body, "error")
	if !detail.Exists() {
		detail = gjson.Get(body, "0.error")
	}
	failure.Class = cmp.Or(ownClass(failure.Status, detail), failure.Class)
	return failure
}

// ownClass returns "" where Google has no rule of its own.
func ownClass(status int, detail gjson.Result) wire.Class {
	message := detail.Get("message").Str
	name := detail.Get("status").Str
	switch {
	case strings.Contains(detail.Get("details.#.reason").Raw, `"API_KEY_`):
		return wire.BadKey
	case status == http.StatusTooManyRequests || name == "RESOURCE_EXHAUSTED":
		// A spent day comes with a delay of seconds too.
		daily := strings.Contains(detail.Get("details.#.violations.#.quotaId").Raw, "PerDay")
		if daily || saysNoneGiven().MatchString(message) {
			return wire.NoQuota
		}
		return wire.RateLimited
	case status == http.StatusConflict || status == http.StatusNotImplemented:
		return wire.BadRequest // Google's SDK does not ask again after these
	case status != http.StatusBadRequest:
		return ""
	case name == "FAILED_PRECONDITION" || saysNoCalling().MatchString(message):
		return wire.NotSetUp // such as a country that is not served, or a model without functions
	case saysTooLarge().MatchString(message):
		return wire.TooLarge
	case aboutTheCase().MatchString(message):
		return wire.BadRequest
	case saysParameter().MatchString(message):
		return wire.BadParameter
	}
	return ""
}
