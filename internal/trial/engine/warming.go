package engine

import (
	"slices"
	"sync"

	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// heldPerWorker bounds how far a round reads ahead for other lists. A list that is warmed much earlier than it is
// used may have left the cache again, and a wait of one request in this many costs little.
const heldPerWorker = 16

// task is a job with its place in the round.
type task struct {
	place int
	job   plan.Job
	// warms is set where the other trials of this list wait for the task's first answer.
	warms *list
}

// list is the neighbouring trials that send one model the same tools.
type list struct {
	held []task
	// asking is set while a trial is out to warm the list, and warm once the server has answered one.
	asking, warm bool
}

func (l *list) ready() bool { return len(l.held) > 0 && (l.warm || !l.asking) }

// warming holds trials back until their list's first request is answered: a cache serves only what it has finished.
// One goroutine adds and takes, and any may report.
type warming struct {
	mutex sync.Mutex
	// lists has those that hold trials, oldest first, and last is the list of lastJob.
	lists   []*list
	last    *list
	lastJob plan.Job
	held    int
	// reported has a value if some list may have become ready.
	reported chan struct{}
}

func newWarming() *warming { return &warming{reported: make(chan struct{}, 1)} }

func (w *warming) add(t task) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.last == nil || t.job.Model.Name != w.lastJob.Model.Name || !slices.Equal(t.job.Offered, w.lastJob.Offered) {
		w.last = new(list)
	}
	w.lastJob = t.job
	if len(w.last.held) == 0 {
		w.lists = append(w.lists, w.last)
	}
	w.last.held = append(w.last.held, t)
	w.held++
}

// await reports whether a trial may go out. It waits for one only while more than limit are held.
func (w *warming) await(limit int) bool {
	for !w.ready() {
		if w.held <= limit {
			return false
		}
		<-w.reported
	}
	return true
}

func (w *warming) ready() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.ContainsFunc(w.lists, (*list).ready)
}

// take returns the earliest trial that may go out. await must have said that there is one.
func (w *warming) take() task {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	i := slices.IndexFunc(w.lists, (*list).ready)
	l := w.lists[i]
	t := l.held[0]
	l.held = l.held[1:]
	w.held--
	if len(l.held) == 0 {
		w.lists = slices.Delete(w.lists, i, i+1)
	}
	if !l.warm {
		l.asking = true
		t.warms = l
	}
	return t
}

// report ends the wait for a list's first trial. Where that never reached the server, as with a recorded answer,
// the next one goes alone. A failure counts as an answer, or an outage would be met one trial at a time.
func (w *warming) report(l *list, answered bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	l.asking = false
	l.warm = l.warm || answered
	select {
	case w.reported <- struct{}{}:
	default:
	}
}
