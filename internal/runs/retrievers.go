package runs

import (
	"context"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/judge"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/suites"
)

// checkRetrievers refuses, before any request, a search that could not be made.
func (p *Plan) checkRetrievers() error {
	set, err := retrieval.Open(p.workspace.Retrieval(p.workspace.Replays()))
	if err != nil {
		return err
	}
	defer set.Close()
	for _, how := range p.trials.Retrievals() {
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
	retrievers, err := retrieval.Open(p.workspace.Retrieval(true))
	if err != nil {
		return nil, err
	}
	p.recall = &conversation.Player{Asker: replaying, Retrievers: retrievers, Program: p.workspace.RecordedProgram()}
	judging, err := p.workspace.JudgeModel()
	if judging != nil {
		p.recall.Judge = &judge.Judge{Model: judging, Asker: replaying}
	}
	return p.recall, err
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
