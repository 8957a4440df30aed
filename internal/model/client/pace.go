package client

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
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

// admit waits until a request may be sent, and counts it as in flight.
func (p *Pace) admit(ctx context.Context, priced bool) error {
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Near the cap, and before any price is known, requests go one at a time.
	for priced && p.inFlight > 0 && p.mayOverspend() {
		p.settled.Wait()
	}
	switch {
	case p.stop.Err() != nil:
		return context.Cause(p.stop)
	case p.limits.MaxCalls > 0 && p.calls >= p.limits.MaxCalls:
		return LimitError(fmt.Sprintf("the limit of %d calls is reached", p.limits.MaxCalls))
	case priced && p.dearest > 0 && p.mayOverspend():
		const format = "%.4g is spent, and another call could pass the limit of %.4g"
		return LimitError(fmt.Sprintf(format, p.spent, p.limits.MaxCost))
	}
	p.calls++
	p.inFlight++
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

// mayOverspend reports whether one more request could pass the cap on cost. The caller holds the mutex.
func (p *Pace) mayOverspend() bool {
	if p.limits.MaxCost <= 0 {
		return false
	}
	return p.dearest == 0 || p.spent+float64(p.inFlight+1)*p.dearest > p.limits.MaxCost
}

func (p *Pace) settle(answer *Answer, cost func(*Answer) float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if cost != nil && answer.Reply != nil {
		price := cost(answer)
		p.spent += price
		p.dearest = max(p.dearest, price)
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
