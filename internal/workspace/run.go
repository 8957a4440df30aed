package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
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
	if w.Record != "" && !w.extending {
		if _, err := w.Extend(w.Record); err != nil {
			return err
		}
	}
	file, err := w.Recording()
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
		if w.Subject != nil {
			return w.Subject(player)
		}
		return player
	}
	return engine.Run(ctx, config, policy)
}

// allModels returns those under test, and then the writer.
func (a *Access) allModels() []Model {
	if a.Writer == nil {
		return a.Models
	}
	return append(slices.Clip(a.Models), *a.Writer)
}

func (a *Access) clients() (map[string]client.Config, error) {
	clients := map[string]client.Config{}
	for _, model := range a.allModels() {
		connection, err := model.connection()
		if err != nil {
			return nil, err
		}
		connection.Timeout = cmp.Or(a.Timeout, asker.DefaultTimeout)
		connection.Retries = *cmp.Or(a.Retries, new(asker.DefaultRetries))
		clients[model.Name] = connection
	}
	return clients, nil
}
