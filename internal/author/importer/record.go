package importer

import (
	"context"
	"fmt"
	"os"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/suites"
)

// record runs the suite against the original replies, and returns the ids of the cases that fail. If path is not empty
// it stores the replies there under our own requests, which differ from the original bytes.
func record(ctx context.Context, path string, suite *suites.Suite, chains []chain, store *spool) ([]string, error) {
	if path == "" {
		return playAll(ctx, suite, chains, store, nil)
	}
	_ = os.Truncate(path, 0) // it may not exist
	file, err := recording.Extend(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	failing, err := playAll(ctx, suite, chains, store, file)
	if err != nil {
		return nil, err
	}
	_, err = file.Finish(false)
	return failing, err
}

func playAll(
	ctx context.Context, suite *suites.Suite, chains []chain, store *spool, file *recording.File,
) (failing []string, err error) {
	for i, c := range suite.Cases {
		exchanges, err := store.loadChain(chains[i])
		if err != nil {
			return nil, err
		}
		trial, err := play(ctx, c, exchanges, file)
		if err != nil {
			return nil, err
		}
		if trial.Status != runfile.Pass {
			failing = append(failing, c.ID)
		}
	}
	return failing, nil
}

// play runs one case. file may be nil.
func play(ctx context.Context, c *suites.Case, exchanges []*exchange, file *recording.File) (*runfile.Trial, error) {
	model := &exchanges[0].model
	if file != nil {
		if err := file.StoreSetup(recording.Setup{Model: *model, Case: c.ID, Seed: 1, Repeat: 1}, nil); err != nil {
			return nil, err
		}
	}
	keys := new(source.Source)
	ask := func(_ context.Context, q source.Question, _ bool) (*client.Answer, error) {
		if len(exchanges) == 0 {
			return nil, fmt.Errorf("the case %s asks for more replies than were recorded", c.ID)
		}
		answer := exchanges[0].answer
		exchanges = exchanges[1:]
		if file == nil {
			return answer, nil
		}
		recorded := keys.Recorded(q)
		answer.ID = stable.Hash(recorded.Key(), answer.Body)
		answer.Imported = true
		return answer, file.Store(recorded, answer)
	}
	player := conversation.Player{Ask: ask}
	return player.Play(ctx, c, conversation.Setting{Model: model, Offered: c.Tools})
}
