package tune_test

import (
	"context"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/internal/runs"

	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

// lab tunes a suite in process, with functions for the model and the writer.
type lab struct {
	suite *suites.Suite
	// model returns a call, as a name and its arguments.
	model func(q asker.Question) string
	// writer returns the fields of the form.
	writer func(brief string) string
	rename bool
	seed   int64

	mutex  sync.Mutex
	tuning *tune.Tuning
	briefs []string
	calls  int
}

func (l *lab) Ask(_ context.Context, q asker.Question) (*client.Answer, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.calls++
	var call wire.Call
	if q.Of == nil {
		brief := jsonx.MustParse(string(q.Items[0])).Get("content").Str()
		l.briefs = append(l.briefs, brief)
		call = wire.Call{Name: q.Tools[0].Name, Arguments: l.writer(brief)}
	} else {
		call.Name, call.Arguments, _ = strings.Cut(l.model(q), " ")
	}
	return &client.Answer{Reply: &wire.Reply{Calls: []wire.Call{call}}}, nil
}

func (l *lab) run() *tune.Tuned {
	w := &workspace.Workspace{Suites: []*suites.Suite{l.suite}}
	w.Models = []workspace.Model{{Name: workspace.Mock}}
	w.Concurrency = 1
	x := Must(runs.NewExperiment(context.Background(), w, "tune",
		plan.Settings{Spec: runfile.Spec{Seed: l.seed, SeedGiven: true}}))
	quiet := func(string, ...any) {}
	l.tuning = Must(tune.Split(x.Experiment, tune.Options{Rounds: tune.DefaultRounds, Rename: l.rename, Say: quiet}))
	var tuned *tune.Tuned
	Expect(w.Run(context.Background(), workspace.Asking{Source: l}, func(e *engine.Engine) (err error) {
		x.Engine = e
		tuned, err = l.tuning.Run()
		return err
	})).To(Succeed())

	search, heldOut, writer := l.tuning.Most()
	Expect(l.calls).To(BeNumerically("<=", search*len(l.tuning.Search)+heldOut*len(l.tuning.HeldOut)+writer))
	Expect(tuned.Trials).To(Equal(l.calls - len(l.briefs)))
	return tuned
}

func describing(text string) string { return `{"description":` + jsonx.Quote(text) + `}` }

func always(fields string) func(string) string { return func(string) string { return fields } }
