package asker

import (
	"cmp"
	"context"
	"sync"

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
}

// bytesPerToken prices the answers of a server that reports no usage.
const bytesPerToken = 4

var bodies = sync.Pool{New: func() any { return new([]byte) }}

func (all servers) Ask(ctx context.Context, q Question) (*client.Answer, error) {
	s := all[q.Model.Name]
	buffer := bodies.Get().(*[]byte)
	body := s.given.fill(q).Append((*buffer)[:0])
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
