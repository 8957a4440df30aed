package asker

import (
	"context"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
)

// recall answers from the recording alone.
func (a *Asker) recall(q Question) (*client.Answer, error) {
	answer, err := a.lookUp(a.Outline(q).Key())
	if answer != nil || err != nil {
		return answer, err
	}
	const advice = ". Run with --record in place of --replay to add it"
	return Failed(NotRecorded, "not in the recording: "+a.recording.Gap(a.Outline(q))+advice), nil
}

// fetch returns the answer recorded under a key, or else gets one and records it.
func (a *Asker) fetch(ctx context.Context, q Question, key string) (*client.Answer, error) {
	stored, err := a.lookUp(key)
	if err != nil || stored != nil && stored.Keeps() {
		return stored, err
	}
	answer, err := a.source.Ask(ctx, q)
	if err != nil || !answer.Keeps() {
		return answer, err
	}
	outline := a.Outline(q)
	a.fresh.Store(outline.Key(), true)
	return answer, a.recording.Store(outline, answer)
}

// lookUp returns the recorded answer under a key, or nil.
func (a *Asker) lookUp(key string) (*client.Answer, error) {
	answer, err := a.recording.Answer(key)
	if answer != nil {
		_, fresh := a.fresh.Load(key)
		answer.Stored = !fresh
	}
	return answer, err
}

// Body returns an answer as its server wrote it. A recording leaves out the tools that a reply repeats.
func (a *Asker) Body(q Question, answer *client.Answer) string {
	if a.recording == nil {
		return answer.Body
	}
	return a.recording.Echo(q.API, answer.Body, a.Outline(q).Tools)
}

// Result returns what a live tool returned for a call: as recorded, or else from run,
// which may be nil and is never called in a replay. It is nil if there is neither.
func (a *Asker) Result(key string, run func() recording.Result) (*recording.Result, error) {
	if a.recording == nil && run == nil {
		return nil, nil
	}
	result, err, _ := a.flights.Do(key, func() (any, error) {
		if a.recording == nil {
			return new(run()), nil
		}
		stored, err := a.recording.Result(key)
		if stored != nil || err != nil || run == nil || a.replay {
			return stored, err
		}
		fresh := run()
		return &fresh, a.recording.StoreResult(key, fresh)
	})
	return result.(*recording.Result), err
}
