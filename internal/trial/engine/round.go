package engine

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/system/crash"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// Receiver is given each trial as it ends, one at a time, with its job's place in the round. An error stops the engine.
type Receiver func(place int, job plan.Job, t *runfile.Trial) error

// round is one call of [Engine.Round].
type round struct {
	*Engine
	receive  Receiver
	warming  *warming
	underWay sync.WaitGroup
	cutShort atomic.Bool
}

// Round runs the jobs, and keeps no trial. It returns why the engine stopped, if that touched this round.
// Of neighbouring jobs that share a drawn list, the first goes alone, while other lists keep the workers busy.
func (e *Engine) Round(jobs iter.Seq[plan.Job], receive Receiver) error {
	this := &round{Engine: e, receive: receive, warming: newWarming()}
	place := 0
	for job := range jobs {
		this.admit(task{place: place, job: job})
		place++
		if this.cutShort.Load() {
			break
		}
	}
	this.sendHeld(0)
	this.underWay.Wait()
	if this.cutShort.Load() {
		return context.Cause(e.running)
	}
	return nil
}

func (r *round) admit(t task) {
	if r.asksServers && isWorthWarming(t.job) {
		if t.job.Repeat != r.warming.lastJob.Repeat {
			r.sendHeld(0) // a repeat is whole before the next begins
		}
		r.warming.add(t)
		r.sendHeld(heldPerWorker * cap(r.workers))
		return
	}
	r.underWay.Add(1)
	r.assign(func() { r.perform(t) })
}

// isWorthWarming reports whether a job should wait for the first with its list. In a plain run that pays only where
// each of them would else be charged for writing the list to the cache.
func isWorthWarming(job plan.Job) bool {
	if !job.SharesList() || job.DrawsShared() {
		return job.SharesList()
	}
	request := asker.NewRequest(job.Model)
	rule := request.API.Cache(request.Model)
	const bytesPerToken = 4
	size := len(job.System)
	for _, d := range job.Offered {
		size += len(d.Description) + len(d.Parameters)
	}
	return rule.Marked && size >= rule.Never*bytesPerToken
}

// sendHeld starts the held trials that may go out, and waits for others until no more than limit are held.
func (r *round) sendHeld(limit int) {
	for !r.cutShort.Load() && r.warming.await(limit) {
		// The trial is chosen once a worker is free, since an earlier list may be warm by then.
		chosen := make(chan task, 1)
		r.underWay.Add(1)
		r.assign(func() { r.perform(<-chosen) })
		chosen <- r.warming.take()
	}
}

func (r *round) perform(t task) {
	defer r.underWay.Done()
	if l := t.warms; l != nil {
		t.job.Answered = func() { r.warming.report(l, true) }
		defer r.warming.report(l, false)
	}
	if err := crash.Catch(func() error { return r.run(t) }); err != nil {
		r.stop(err)
		r.cutShort.Store(true)
	}
}

func (r *round) run(next task) error {
	if err := context.Cause(r.running); err != nil {
		return err
	}
	job := next.job
	t, err := r.subject.Play(r.requests, job)
	if err != nil {
		return err
	}
	t.Suite = job.Suite.Name
	t.Case = job.ID
	t.Model = job.Model.Name
	t.Variant = job.Variant
	t.Repeat = job.Repeat
	t.ToolCount = job.ToolCount
	t.AllTools = job.Count == plan.All

	r.ending.Lock()
	defer r.ending.Unlock()
	if err := r.receive(next.place, job, t); err != nil {
		return err
	}
	if job.MayBeRefused && t.Error != nil {
		return nil
	}
	return r.Asker.Observe(t)
}
