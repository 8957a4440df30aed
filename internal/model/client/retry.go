package client

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	longestAskedDelay = 2 * time.Minute
	// A time-out is slow and may be paid for, so it is tried fewer times.
	timeoutRetries = 2
)

func (c *Client) triesAgain(f *wire.Failure, header http.Header, retries int) bool {
	switch {
	case retries >= c.config.Retries, f.Class == wire.NoQuota, f.Class.RefusesRequest():
		return false
	case f.Class == wire.TimedOut && retries >= timeoutRetries:
		return false
	case f.Class == wire.Unreachable && retries >= 1 && !c.reached.Load():
		// An address that has never answered is more likely wrong than down.
		return false
	}
	if told, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		return told
	}
	return f.Class.Passes()
}

// backOff doubles with each try, less a random part so that workers do not return together.
func backOff(f *wire.Failure, retries int) time.Duration {
	first := 100 * time.Millisecond
	longest := 4 * time.Second
	if f.Class == wire.RateLimited {
		first = 500 * time.Millisecond
		longest = 16 * time.Second
	}
	delay := min(first<<min(retries, 10), longest)
	return delay - rand.N(delay/4)
}

// askedDelay returns how long the server asks to wait, or zero.
func askedDelay(f *wire.Failure, header http.Header) time.Duration {
	date, _ := http.ParseTime(header.Get("Retry-After"))
	delays := []time.Duration{
		span(header.Get("Retry-After-Ms"), time.Millisecond),
		span(header.Get("Retry-After"), time.Second),
		time.Until(date),
		f.RetryAfter,
	}
	for _, delay := range delays {
		if delay > 0 {
			return delay
		}
	}
	return 0
}

func span(number string, unit time.Duration) time.Duration {
	const largest = 1e8 // more seconds than this would overflow
	if n, _ := strconv.ParseFloat(number, 64); n > 0 {
		return time.Duration(min(n, largest) * float64(unit))
	}
	return 0
}
