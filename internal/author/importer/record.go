package importer

import (
	"context"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	trialoffer "github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/suites"
)

// record runs the suite against the original replies, and returns the ids of the cases that fail. If path is not empty
// it stores the replies there under our own requests, which differ from the original bytes.
func record(ctx context.Context, path string, suite *suites.Suite, chains []chain, from *loader) ([]string, error) {
	if path == "" {
		return playAll(ctx, suite, chains, from, nil)
	}
	file, err := recording.Extend(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	failing, err := playAll(ctx, suite, chains, from, file)
	if err != nil {
		return nil, err
	}
	_, err = file.Finish(false)
	return failing, err
}

func playAll(
	ctx context.Context, suite *suites.Suite, chains []chain, from *loader, file *recording.File,
) (failing []string, err error) {
	for i, c := range suite.Cases {
		exchanges, err := from.load(chains[i])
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
		setup := recording.Setup{Model: *model, Case: c.ID, Spec: runfile.Spec{Seed: 1, Repeat: 1}}
		if err := file.StoreSetup(setup, nil); err != nil {
			return nil, err
		}
	}
	originals, err := asker.Open(ctx, asker.Config{Source: &replies{exchanges: exchanges, file: file}})
	if err != nil {
		return nil, err
	}
	defer originals.Close()
	player := conversation.Player{Asker: originals}
	return player.Play(ctx, plan.Job{Case: &plan.Case{Case: c}, Model: model, Offered: trialoffer.List(c.Tools)})
}

// replies answers one conversation with its original replies in turn, and stores them where it has a file.
type replies struct {
	exchanges []*exchange
	file      *recording.File
	outliner  asker.Outliner
}

func (r *replies) Ask(_ context.Context, q asker.Question) (*client.Answer, error) {
	if len(r.exchanges) == 0 {
		return nil, fmt.Errorf("the case %s asks for more replies than were recorded", q.Case)
	}
	answer := r.exchanges[0].answer
	r.exchanges = r.exchanges[1:]
	if r.file == nil {
		return answer, nil
	}
	outline := r.outliner.Outline(q)
	answer.ID = stable.Hash(outline.Key(), answer.Body)
	answer.Imported = true
	return answer, r.file.Store(outline, answer)
}
