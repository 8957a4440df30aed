package client

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// Answer is what came of a request. Exactly one of Reply and Failure is set.
type Answer struct {
	// ID was given to the answer when it first arrived.
	ID                     string
	Status                 int
	Body                   string
	LatencyMS, FirstCallMS float64
	Retries                int
	Imported               bool
	Reply                  *wire.Reply
	Failure                *wire.Failure
	// Stored is set where a recording held the answer before this run.
	Stored bool
}

// Servers answer 400 for troubles of their own too, and only the wording tells those apart.
var (
	saysPassing = regexp.MustCompile(`(?i)not (yet |been )?(loaded|ready)|no models? (is |are )?loaded|unloaded|` +
		`(is|still|currently) (loading|starting|initiali[sz]ing)|loading (the )?model|warming up|` +
		`temporarily|overloaded|(is|too) busy|(try again|retry) (later|shortly|in \d)`)
	namesRequest = regexp.MustCompile(`(?i)\b(tools?|functions?|schemas?|messages?|roles?|prompt|input|` +
		`parameters?|arguments?|propert(y|ies)|grammar|pattern|enum|strict)\b|tool_c|function_|response_format|` +
		`moderation|flagged|content.(filter|policy|management)|usage polic|safety`)
)

// NewAnswer decodes what has just arrived, and gives it an id.
func NewAnswer(api *wire.API, status int, body string) *Answer {
	a := &Answer{ID: fmt.Sprintf("%016x", rand.Uint64()), Status: status, Body: strings.ToValidUTF8(body, "\uFFFD")}
	a.Reply, a.Failure = api.Decode(status, a.Body)
	if a.Failure != nil && a.Failure.Class.RefusesRequest() && a.saysPassing() {
		a.Failure.Class = wire.ServerError
	}
	return a
}

// saysPassing spares a request that is too large, which rate limiters also tell to try again later.
func (a *Answer) saysPassing() bool {
	return a.Failure.Class != wire.TooLarge && saysPassing.MatchString(a.Failure.Message)
}

// Keeps reports whether the answer is the model's, or certainly a refusal of that very request.
// A refusal that is wrongly kept is never asked again, and one that is wrongly dropped costs nothing.
func (a *Answer) Keeps() bool {
	switch {
	case a.Failure == nil:
		return true
	case !a.Failure.Class.RefusesRequest() || a.saysPassing():
		return false
	case a.Failure.Class == wire.TooLarge:
		return true
	}
	detail := gjson.Get(a.Body, "error")
	if param := detail.Get("param").Str; param != "" && param != "model" {
		return true
	}
	// A message that is itself JSON is a body of unknown shape, whose member names say nothing.
	if strings.HasPrefix(a.Failure.Message, "{") {
		return false
	}
	return namesRequest.MatchString(a.Failure.Message + " " + detail.Get("code").Str)
}

// Milliseconds returns a duration as run files hold it.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
