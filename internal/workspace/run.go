package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/judge"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
)

// Asking is what one command changes of how the workspace asks. The zero value changes nothing.
type Asking struct {
	// Source answers in the place of the models' servers.
	Source asker.Source
	// Leaderboard sets our own rules of scoring aside for BFCL's.
	Leaderboard bool
	// Alias names a further model, which is asked at the address of the workspace's only one.
	Alias string
}

// Run gives a policy the engine, under the workspace's limits and its recording.
func (w *Workspace) Run(ctx context.Context, asking Asking, policy engine.Policy) error {
	file, err := w.recordingInUse()
	if err == nil && w.program != nil {
		err = w.program.Note()
	}
	if err != nil {
		return err
	}
	clients, err := w.clients()
	if err != nil {
		return err
	}
	if asking.Alias != "" && len(w.Models) == 1 {
		clients[asking.Alias] = clients[w.Models[0].Name]
	}
	judging, err := w.JudgeModel()
	if err != nil {
		return err
	}
	config := engine.Config{Concurrency: w.Concurrency, Retrievers: w.Retrieval(w.Replays())}
	config.Asker = asker.Config{
		Clients: clients, Pace: w.Pace(), Source: asking.Source,
		Recording: file, Replay: w.Replays(), BatchIn: w.BatchIn, BatchOut: w.BatchOut,
	}
	config.Subject = func(a *asker.Asker, retrievers *retrieval.Set) engine.Subject {
		player := &conversation.Player{Asker: a, Retrievers: retrievers, Leaderboard: asking.Leaderboard}
		if asking.Source == nil {
			player.Live = w.Live
		}
		if w.program != nil {
			player.Program = w.program
		}
		if judging != nil {
			w.judge = &judge.Judge{Model: judging, Asker: a}
			player.Judge = w.judge
		}
		return player
	}
	return engine.Run(ctx, config, policy)
}

// recordingInUse is Recording, which is opened for writing where one is being made.
func (w *Workspace) recordingInUse() (*recording.File, error) {
	if w.Record != "" {
		return w.Extend(w.Record)
	}
	return w.Recording()
}

// allModels returns the judge, those under test, and the writer. Of two with one name, the later is the one reached.
func (a *Access) allModels() []Model {
	all := slices.Clone(a.Models)
	if a.Judge != nil {
		all = slices.Insert(all, 0, *a.Judge)
	}
	if a.Writer != nil {
		all = append(all, *a.Writer)
	}
	return all
}

func (a *Access) clients() (map[string]client.Config, error) {
	clients := map[string]client.Config{}
	for _, model := range a.allModels() {
		connection, err := a.connectionTo(model)
		if err != nil {
			return nil, err
		}
		clients[model.Name] = connection
	}
	return clients, nil
}

func (a *Access) connectionTo(model Model) (client.Config, error) {
	connection, err := model.connection()
	connection.Timeout = cmp.Or(a.Timeout, asker.DefaultTimeout)
	connection.Retries = *cmp.Or(a.Retries, new(asker.DefaultRetries))
	return connection, err
}
