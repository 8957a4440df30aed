package wire

import (
	"fmt"
	"net/http"
	"time"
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
	WrongAPI     Class = "wrong_api"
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

	// RejectsCall is set where the error says that the model botched a call, which makes it the model's answer.
	RejectsCall bool
	// attempt is what the model wrote, where the server says.
	attempt string
}

func (f *Failure) Error() string {
	if f.Status == 0 || f.Status == http.StatusOK {
		return f.Message
	}
	return fmt.Sprintf("status %d: %s", f.Status, f.Message)
}

// Broken returns the failure of a reply that cannot be read.
func Broken(message string) *Failure { return &Failure{Class: BrokenReply, Message: message} }

// TooManyCalls returns the failure of a reply that passes MaxCalls.
func TooManyCalls() *Failure {
	return &Failure{Class: Oversized, Message: fmt.Sprintf("the reply holds more than the limit of %d calls", MaxCalls)}
}
