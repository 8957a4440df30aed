package asker

import (
	"fmt"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// advice says what to do about the errors that asking again cannot mend.
var advice = map[wire.Class]string{
	wire.BadKey:       "Check the key, and that it is meant for this address",
	wire.NoQuota:      "The account is out of quota or credit",
	wire.NotFound:     "Check the model's name, the API, and the base URL, which for OpenAI's APIs ends in /v1",
	wire.BadParameter: "Change or drop that parameter; --param KEY=null leaves one out",
	wire.WrongAPI:     "Give --api responses, or set api: responses in tooltrial.yaml",
	wire.NotSetUp:     "The account, the server or the model is not set up for this",
	wire.Unreachable:  "Check the base URL, and that the server is running",
}

const (
	// hopelessStreak is how many errors with advice in a row stop a model that has answered before.
	hopelessStreak = 3
	// refusedCases is how many cases a model that has never answered may refuse.
	refusedCases = 8
	// outageStreak is how many trials in a row may use up their retries.
	outageStreak = 50
)

// breaker notices that a run cannot succeed, so that it stops within a few requests. Its zero value is ready.
type breaker struct {
	mutex  sync.Mutex
	models map[string]*health
}

type health struct {
	answered         bool
	hopeless, outage int
	refused          map[string]bool
}

// Observe returns why the run should stop after this trial, or nil.
// Only servers are given up on: stored answers cost nothing to go through.
func (a *Asker) Observe(t *runfile.Trial) error {
	if _, live := a.source.(servers); !live || a.replay {
		return nil
	}
	return a.breaker.observe(t)
}

func (b *breaker) observe(t *runfile.Trial) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.models == nil {
		b.models = map[string]*health{}
	}
	h := b.models[t.Model]
	if h == nil {
		h = &health{refused: map[string]bool{}}
		b.models[t.Model] = h
	}
	if t.Error == nil {
		*h = health{answered: true}
		return nil
	}
	stop := func(advice string) error { return fmt.Errorf("%s: %s. %s", t.Model, t.Error.Message, advice) }
	switch class := wire.Class(t.Error.Kind); {
	case advice[class] != "":
		h.hopeless++
		if !h.answered || h.hopeless >= hopelessStreak {
			return stop(advice[class])
		}
	case class == wire.BadRequest && !h.answered && len(t.Replies) == 0:
		h.refused[t.Case] = true
		if len(h.refused) >= refusedCases {
			return stop("The server refuses every request; " +
				"check the parameters, and the definitions with `tooltrial lint`")
		}
	case class.Passes():
		h.outage++
		if h.outage >= outageStreak {
			return stop(fmt.Sprintf("%d trials in a row got no answer; try again later", outageStreak))
		}
	}
	return nil
}
