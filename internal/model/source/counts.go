package source

import (
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/internal/model/client"
)

// tally counts the answers that a source has given.
type tally struct {
	answers, stored atomic.Int64
	// fresh holds the keys that this run has added to the recording.
	fresh sync.Map
}

func (t *tally) count(answer *client.Answer) {
	t.answers.Add(1)
	if answer.Stored {
		t.stored.Add(1)
	}
}

// Counts returns how many answers the source has given, and how many of them the recording held before this run.
// A request that ended in an outage, or that a replay lacks, got no answer.
func (s *Source) Counts() (answers, stored int) {
	stored = int(s.tally.stored.Load())
	answers = int(s.tally.answers.Load())
	return answers, stored
}
