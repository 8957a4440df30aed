package harness

import (
	"cmp"
	"context"
	"os"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites"
)

// retrievers returns the retrievers of a run, which keep their answers in its recording. That may be nil.
func (o *Options) retrievers(file *recording.File, replay bool) retrieval.Config {
	config := retrieval.Config{
		Own:       o.Retrievers,
		Recording: file,
		Replay:    replay,
		Timeout:   cmp.Or(o.Timeout, asker.DefaultTimeout),
		Retries:   *cmp.Or(o.Retries, new(asker.DefaultRetries)),
	}
	config.Environment = o.RetrieverEnv
	if config.Environment == nil {
		config.Environment = withhold.Environment(os.Environ(), nil)
	}
	if m := o.Embedder; m != nil {
		config.Embedder = &retrieval.Embedder{
			Name: m.Name, ID: m.ID, BaseURL: m.BaseURL, APIKey: m.APIKey, Headers: m.Headers, Handler: m.Handler,
			Prices: m.Prices,
		}
	}
	return config
}

// checkRetrievers refuses, before any request, a search that could not be made.
func (o *Options) checkRetrievers(trials *plan.Plan, file *recording.File) error {
	set, err := retrieval.Open(o.retrievers(file, len(o.Replay) > 0))
	if err != nil {
		return err
	}
	defer set.Close()
	for _, how := range trials.Retrievals() {
		if how.Mode == suites.Provider {
			continue
		}
		if _, err := set.Named(how.By); err != nil {
			return err
		}
	}
	return nil
}

// replayer returns a player that asks nothing but the plan's recording.
func (p *Plan) replayer() (*conversation.Player, error) {
	if p.recall != nil {
		return p.recall, nil
	}
	replaying, err := asker.Open(context.Background(), asker.Config{Recording: p.recording, Replay: true})
	if err != nil {
		return nil, err
	}
	retrievers, err := retrieval.Open(p.options.retrievers(p.recording, true))
	if err != nil {
		return nil, err
	}
	p.recall = &conversation.Player{Asker: replaying, Retrievers: retrievers}
	return p.recall, nil
}

// isRecorded reports whether the recording holds a job's first answer. It does not if it lacks the search before that.
func (p *Plan) isRecorded(job plan.Job) bool {
	player, err := p.replayer()
	if err != nil {
		return false
	}
	question, err := player.Opening(context.Background(), job)
	return err == nil && p.recording.Has(player.Asker.Outline(question).Key())
}
