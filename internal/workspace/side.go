package workspace

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// host is the workspace as a program's launches see it.
type host struct{ *Workspace }

// sideCount is what the side requests have used. Its mutex also guards the opening of the recording.
type sideCount struct {
	mutex sync.Mutex
	runfile.SideRequests
}

// sideCase is the case of every side request in a recording.
const sideCase = "(side request)"

// SideRequests returns what a program's side requests have used, or nil.
func (w *Workspace) SideRequests() *runfile.SideRequests {
	w.side.mutex.Lock()
	defer w.side.mutex.Unlock()
	if w.side.Requests == 0 {
		return nil
	}
	return new(w.side.SideRequests)
}

func (h host) Stored(key string) (*recording.Sent, error) {
	h.side.mutex.Lock()
	defer h.side.mutex.Unlock()
	if h.recording == nil {
		return nil, nil
	}
	return h.recording.Sent(key)
}

func (h host) Store(key string, did recording.Sent) error {
	if h.Record == "" || h.App.Command == nil && !h.App.ThroughClient {
		_, err := h.Stored(key) // being asked for keeps it from pruning
		return err
	}
	return h.recording.StoreSent(key, did)
}

func (h host) AskSide(ctx context.Context, r *sent.Request, prompt string) (app.Response, error) {
	a, model, err := h.sideAsker(ctx, r)
	if err != nil {
		return app.Response{}, err
	}
	defer a.Close()
	q := asker.Question{Model: model, Case: sideCase, FromProgram: true}
	q.Request = r.Asked(model, r.Stored.System, r.Prompt(prompt, prompt))
	q.Params = nil // they are for the requests under test
	answer, err := a.Ask(ctx, q)
	if _, limited := errors.AsType[client.LimitError](err); limited {
		return app.Response{}, &conversation.Failure{Kind: app.SideFailed, Message: err.Error()}
	} else if err != nil {
		return app.Response{}, err
	}
	// Many servers cannot count tokens, and programs know that. After any other failure, one may take another path.
	cannotCount := apis.Counts(r.API) && answer.Status/100 == 4
	if !answer.Keeps() && !cannotCount {
		message := "a side request of the program got no answer: " + answer.Failure.Error()
		return app.Response{}, &conversation.Failure{Kind: app.SideFailed, Message: message}
	}
	h.countSide(model, answer)
	return app.Response{Status: answer.Status, Body: a.Body(q, answer)}, nil
}

func (h host) countSide(model *runfile.Model, answer *client.Answer) {
	used := runfile.SideRequests{Requests: 1}
	if answer.Reply != nil {
		used.Usage = runfile.Usage(answer.Reply.Usage)
	}
	if model.Prices != nil {
		used.Cost = new(model.Prices.Cost(used.Usage))
	}
	h.side.mutex.Lock()
	defer h.side.mutex.Unlock()
	h.side.Add(used)
}

// sideAsker is opened for one request, as side requests come before the run's models are known.
func (h host) sideAsker(ctx context.Context, r *sent.Request) (*asker.Asker, *runfile.Model, error) {
	h.side.mutex.Lock()
	defer h.side.mutex.Unlock()
	model, own, err := h.sideModel(r)
	if err != nil {
		return nil, nil, err
	}
	described, err := model.Describe()
	if err != nil {
		return nil, nil, err
	}
	described.Own = own
	config := asker.Config{Replay: h.Replays() && !h.App.Dry}
	if !h.App.Dry {
		config.Pace = h.Pace()
		if config.Recording, err = h.recordingInUse(); err != nil {
			return nil, nil, err
		}
	}
	connection, err := h.connectionTo(model)
	if err != nil {
		return nil, nil, err
	}
	config.Clients = map[string]client.Config{model.Name: connection}
	a, err := asker.Open(ctx, config)
	return a, described, err
}

// sideModel returns the first that was given or, with own, the one that the request names.
func (h host) sideModel(r *sent.Request) (model Model, own bool, err error) {
	if h.App.Dry {
		return Model{Name: Mock, API: apis.Base(r.API).Name}, true, nil
	}
	given := h.given
	last, err := h.lastSetup()
	if h.App.ThroughClient {
		given = nil
	} else if len(given) == 0 && last.App != nil && !last.Model.Own {
		given = []Model{{Name: last.Model.Name, ID: last.Model.ID}}
	}
	model = Model{Name: cmp.Or(r.Model(), unknownModel)}
	if len(given) > 0 {
		model = given[0]
	}
	// A model that chats cannot embed or moderate.
	own = len(given) == 0 || r.API.IsSide() && !apis.Counts(r.API)
	if err == nil && !h.Replays() {
		model, err = h.reach(model, r.API)
	}
	if err == nil && h.MaxCost > 0 && model.Prices == nil && !h.Replays() {
		err = errors.New("--max-cost needs prices for " + model.Name +
			", which the program asks; set them in tooltrial.yaml")
	}
	return model, own, err
}
