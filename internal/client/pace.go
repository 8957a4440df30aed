package client

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// Limits bound a run's requests. Zero means no bound.
type Limits struct {
	RPM      float64
	MaxCalls int
	MaxCost  float64
}

// Pace holds all of a run's workers to its limits, and makes them back off together.
type Pace struct {
	limits  Limits
	limiter *rate.Limiter
	// stop ends every wait. Requests already sent go on, as they are paid for.
	stop context.Context

	mutex           sync.Mutex
	settled         sync.Cond
	resume          time.Time
	calls, inFlight int
	spent, dearest  float64
}

// LimitError says that a run has used what it was allowed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// NewPace returns a pace that admits no request once stop is done.
func NewPace(stop context.Context, limits Limits) *Pace {
	p := &Pace{limits: limits, stop: stop}
	p.settled.L = &p.mutex
	if limits.RPM > 0 {
		p.limiter = rate.NewLimiter(rate.Limit(limits.RPM/60), 1)
	}
	return p
}

func (p *Pace) admit(ctx context.Context, priced bool) error {
	for wait := p.paused(); wait > 0; wait = p.paused() {
		if err := p.sleep(ctx, wait); err != nil {
			return err
		}
	}
	if p.limiter != nil {
		if err := p.sleep(ctx, p.limiter.Reserve().Delay()); err != nil {
			return err
		}
		if p.paused() > 0 {
			return p.admit(ctx, priced)
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Near the cap, and before any price is known, requests go one at a time.
	mayOverspend := func() bool {
		return priced && p.limits.MaxCost > 0 && (p.dearest == 0 || p.spent+float64(p.inFlight+1)*p.dearest > p.limits.MaxCost)
	}
	for p.inFlight > 0 && mayOverspend() {
		p.settled.Wait()
	}
	switch {
	case p.stop.Err() != nil:
		return context.Cause(p.stop)
	case p.limits.MaxCalls > 0 && p.calls >= p.limits.MaxCalls:
		return LimitError(fmt.Sprintf("the limit of %d calls is reached", p.limits.MaxCalls))
	case p.dearest > 0 && mayOverspend():
		return LimitError(fmt.Sprintf("%.4g is spent, and another call could pass the limit of %.4g", p.spent, p.limits.MaxCost))
	}
	p.calls++
	p.inFlight++
	return nil
}

func (p *Pace) settle(answer *Answer, cost func(*Answer) float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if cost != nil && answer.Reply != nil {
		price := cost(answer)
		p.spent, p.dearest = p.spent+price, max(p.dearest, price)
	}
	p.inFlight--
	p.settled.Broadcast()
}

func (p *Pace) paused() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return time.Until(p.resume)
}

func (p *Pace) pause(delay time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if until := time.Now().Add(delay); until.After(p.resume) {
		p.resume = until
	}
}

func (p *Pace) sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-p.stop.Done():
		return context.Cause(p.stop)
	}
}

const (
	longestAskedDelay = 2 * time.Minute
	// A time-out is slow and may be paid for, so it is tried fewer times.
	timeoutRetries = 2
)

// retryAfter says whether to ask again, and after how long.
func (c *Client) retryAfter(f *wire.Failure, header http.Header, retries int) (time.Duration, bool) {
	passes := f.Class.Passes()
	if told, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil && f.Class != wire.NoQuota {
		passes = told
	}
	asked := askedDelay(f, header)
	if asked > longestAskedDelay {
		f.Message += fmt.Sprintf(" (the server asks to wait %v)", asked.Round(time.Second))
		return 0, false
	}
	if !passes || retries >= c.Retries || f.Class == wire.TimedOut && retries >= timeoutRetries || f.Class == wire.Unreachable && retries >= 1 && !c.reached.Load() {
		return 0, false
	}
	if asked > 0 {
		return asked, true
	}
	first, longest := 100*time.Millisecond, 4*time.Second
	if f.Class == wire.RateLimited {
		first, longest = 500*time.Millisecond, 16*time.Second
	}
	delay := min(first<<min(retries, 10), longest)
	return delay - rand.N(delay/4), true
}

func askedDelay(f *wire.Failure, header http.Header) time.Duration {
	span := func(name string, unit time.Duration) time.Duration {
		if n, _ := strconv.ParseFloat(header.Get(name), 64); n > 0 {
			return time.Duration(min(n, 1e8) * float64(unit))
		}
		return 0
	}
	date, _ := http.ParseTime(header.Get("Retry-After"))
	for _, delay := range []time.Duration{span("Retry-After-Ms", time.Millisecond), span("Retry-After", time.Second), time.Until(date), f.RetryAfter} {
		if delay > 0 {
			return delay
		}
	}
	return 0
}
