package client

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Limits bound a run's requests. Zero means no bound.
type Limits struct {
	RPM      float64
	MaxCalls int
	MaxCost  float64
}

// Pace holds all of a run's workers to its limits, and makes them back off together.
type Pace struct {
	*budget
	// stop ends every wait. Requests already sent go on, as they are paid for.
	stop context.Context
}

// budget is what has been used of the limits.
type budget struct {
	limits  Limits
	limiter *rate.Limiter

	mutex   sync.Mutex
	settled sync.Cond
	resume  time.Time
	calls   int
	spent   float64
	// spenders holds what is known of each client's calls, as one's price says nothing of another's.
	spenders map[*Client]*spender
}

type spender struct {
	inFlight int
	// dearest is 0 until a call has been priced.
	dearest float64
}

// LimitError says that a run has used what it was allowed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// NewPace returns a pace that admits no request once stop is done.
func NewPace(stop context.Context, limits Limits) *Pace {
	p := &Pace{budget: &budget{limits: limits, spenders: map[*Client]*spender{}}, stop: stop}
	p.settled.L = &p.mutex
	if limits.RPM > 0 {
		p.limiter = rate.NewLimiter(rate.Limit(limits.RPM/60), 1)
	}
	return p
}

// Until returns a pace that shares this one's limits and what has been used of them, and has its own end.
func (p *Pace) Until(stop context.Context) *Pace { return &Pace{budget: p.budget, stop: stop} }

// Calls returns how many requests have been sent.
func (p *Pace) Calls() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.calls
}

// admit waits until a request may be sent, and counts it as in flight.
func (p *Pace) admit(ctx context.Context, c *Client, priced bool) error {
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.spenders[c] == nil {
		p.spenders[c] = new(spender)
	}
	own := p.spenders[c]
	// Near the cap, and before a price is known, requests go one at a time.
	for priced && p.busy() && p.mayOverspend(own) {
		p.settled.Wait()
	}
	switch {
	case p.stop.Err() != nil:
		return context.Cause(p.stop)
	case p.limits.MaxCalls > 0 && p.calls >= p.limits.MaxCalls:
		return LimitError("the limit of " + phrase.Count(p.limits.MaxCalls, "call") + " is reached")
	case priced && p.limits.MaxCost > 0 && p.spent+own.dearest > p.limits.MaxCost:
		const format = "%.4g is spent, and another call could pass the limit of %.4g"
		return LimitError(fmt.Sprintf(format, p.spent, p.limits.MaxCost))
	}
	p.calls++
	own.inFlight++
	return nil
}

// awaitTurn waits out any pause and then the rate limit, and starts over if a pause began meanwhile.
func (p *Pace) awaitTurn(ctx context.Context) error {
	for {
		if wait := p.paused(); wait > 0 {
			if err := p.sleep(ctx, wait); err != nil {
				return err
			}
			continue
		}
		if p.limiter == nil {
			return nil
		}
		turn := p.limiter.Reserve()
		if err := p.sleep(ctx, turn.Delay()); err != nil {
			return err
		}
		if p.paused() <= 0 {
			return nil
		}
	}
}

// busy reports whether any request is in flight. The caller holds the mutex.
func (p *Pace) busy() bool {
	for _, s := range p.spenders {
		if s.inFlight > 0 {
			return true
		}
	}
	return false
}

// mayOverspend reports whether one more request could pass the cap on cost. The caller holds the mutex.
func (p *Pace) mayOverspend(next *spender) bool {
	if p.limits.MaxCost <= 0 {
		return false
	}
	most := p.spent + next.dearest
	for _, s := range p.spenders {
		if s.dearest == 0 && (s.inFlight > 0 || s == next) {
			return true
		}
		most += float64(s.inFlight) * s.dearest
	}
	return most > p.limits.MaxCost
}

func (p *Pace) settle(c *Client, answer *Answer, cost func(*Answer) float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	own := p.spenders[c]
	if cost != nil && answer.Reply != nil {
		price := cost(answer)
		p.spent += price
		own.dearest = max(own.dearest, price, math.SmallestNonzeroFloat64)
	}
	own.inFlight--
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
