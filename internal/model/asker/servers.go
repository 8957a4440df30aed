package asker

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// servers is the Source that asks the models themselves, by their names.
type servers map[string]server

type server struct {
	*client.Client
	// given holds what is withheld of the model's parameters.
	given filling
	// conceded holds the [wire.Concession] of all that it has refused.
	conceded *atomic.Uint32
}

// bytesPerToken prices the answers of a server that reports no usage.
const bytesPerToken = 4

var bodies = sync.Pool{New: func() any { return new([]byte) }}

// Ask asks again without what the server refuses and the question can spare, and remembers that for later ones.
func (all servers) Ask(ctx context.Context, q Question) (*client.Answer, error) {
	s := all[q.Model.Name]
	q.Request = new(*s.given.fill(q).Request)
	for {
		q.Conceded = wire.Concession(s.conceded.Load())
		answer, err := s.send(ctx, q)
		if err != nil {
			return nil, err
		}
		concession := q.Concede(answer.Failure)
		if concession == 0 {
			return answer, nil
		}
		s.conceded.Or(uint32(concession))
	}
}

func (s server) send(ctx context.Context, q Question) (*client.Answer, error) {
	buffer := bodies.Get().(*[]byte)
	body := q.Append((*buffer)[:0])
	var cost func(*client.Answer) float64
	if q.Model.Prices != nil {
		cost = func(a *client.Answer) float64 {
			estimate := wire.Usage{Prompt: len(body) / bytesPerToken, Completion: len(a.Body) / bytesPerToken}
			return q.Model.Prices.Cost(runfile.Usage(cmp.Or(a.Reply.Usage, estimate)))
		}
	}
	answer, err := s.Ask(ctx, q.API, body, cost)
	// After a failure, the transport may still be reading the body.
	if err == nil && answer.Failure == nil && answer.Retries == 0 {
		*buffer = body
		bodies.Put(buffer)
	}
	return answer, err
}
