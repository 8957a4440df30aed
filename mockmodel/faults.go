package mockmodel

import (
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// Faults are troubles to inject. Rates are from 0 to 1. What befalls a request
// depends on the seed, its bytes and how often it has come before, never on timing.
type Faults struct {
	Seed uint64
	// Latency delays every answer, and Jitter adds up to that much more.
	Latency, Jitter time.Duration
	// RateLimit is the rate of 429s, ServerError of 500s, and Cut of replies that end halfway.
	RateLimit, ServerError, Cut float64
	// WrongCall is the rate at which another tool is called than the one that fits.
	WrongCall float64
}

// luck is what befalls one request.
type luck struct {
	latency              time.Duration
	limited, failed, cut bool
	wrong                bool
	pick                 uint64
}

// maxSeen bounds the requests whose arrivals are counted.
const maxSeen = 1 << 20

func (s *server) draw(request uint64) luck {
	f := s.Faults
	if f == (Faults{Seed: f.Seed, Latency: f.Latency}) {
		return luck{latency: f.Latency}
	}
	s.mutex.Lock()
	if len(s.seen) >= maxSeen {
		clear(s.seen)
	}
	arrival := s.seen[request]
	s.seen[request]++
	s.mutex.Unlock()
	// The odd multipliers spread seeds and arrivals that are close together over all 64 bits.
	random := rand.New(rand.NewPCG(request^f.Seed*0x9e3779b97f4a7c15, (arrival+1)*0xbf58476d1ce4e5b9))
	trouble := random.Float64()
	return luck{
		latency: f.Latency + time.Duration(random.Float64()*float64(f.Jitter)),
		limited: trouble < f.RateLimit,
		failed:  trouble < f.RateLimit+f.ServerError,
		cut:     trouble < f.RateLimit+f.ServerError+f.Cut,
		wrong:   random.Float64() < f.WrongCall,
		pick:    random.Uint64(),
	}
}

func (l luck) refusal(w http.ResponseWriter) *wire.Refusal {
	switch {
	case l.limited:
		w.Header().Set("Retry-After-Ms", "5")
		return &wire.Refusal{
			Status: http.StatusTooManyRequests, Kind: "requests", Code: "rate_limit_exceeded",
			Message: "Rate limit reached (injected by the mock).",
		}
	case l.failed:
		return &wire.Refusal{
			Status: http.StatusInternalServerError, Kind: "server_error",
			Message: "The server had an error (injected by the mock).",
		}
	}
	return nil
}
