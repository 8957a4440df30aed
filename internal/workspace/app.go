package workspace

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/suites"
)

// App is the user's own program.
type App struct {
	runfile.App
	// Command is nil where a recording stands in for the program.
	Command *app.Command
	// Clients, if there are any, are under test in its place. Recipes holds every one that is known, by name.
	Clients []Client
	Recipes map[string]*app.Client
	// Reach finds a model's address and key for an API. Where it is nil, the models have theirs.
	Reach func(name string, api *wire.API) (Model, error)
	// Dry has the mock answer side requests, so that nothing is paid for or recorded.
	Dry bool
}

// unknownModel names the model of a program that never said which it wants.
const unknownModel = "app"

// RecordedApp returns the program whose requests the last run of a replay's recording held, or nil.
func (w *Workspace) RecordedApp() (*App, error) {
	setup, err := w.lastSetup()
	if setup.App == nil || err != nil {
		return nil, err
	}
	recipes, err := app.BuiltInClients()
	return &App{App: *setup.App, Recipes: recipes}, err
}

func (w *Workspace) lastSetup() (recording.Setup, error) {
	runs, experiments, err := w.Replayed()
	experiments = slices.DeleteFunc(experiments, func(s recording.Setup) bool { return s.Drafts > 0 })
	all := slices.Concat([]recording.Setup{{}}, experiments, runs)
	return all[len(all)-1], err
}

func (w *Workspace) capture(ctx context.Context, prompts []string) error {
	if err := w.openProgram(); err != nil {
		return err
	}
	return w.program.Capture(ctx, prompts, cmp.Or(w.Concurrency, engine.DefaultConcurrency))
}

func (w *Workspace) openProgram() error {
	if w.program == nil {
		if w.App.Command != nil {
			if err := w.App.Command.Check(); err != nil {
				return fmt.Errorf("--app: %w", err)
			}
		}
		w.given = slices.Clone(w.Models)
		w.program = &app.Program{App: w.App.App, Command: w.App.Command, Host: host{w}}
		w.program.Clients = w.App.Recipes
		w.program.Launches = !w.Replays()
		w.program.Timeout = cmp.Or(w.Timeout, asker.DefaultTimeout)
	}
	// The launches share these, and so must find them open.
	w.Pace()
	_, err := w.Recording()
	return err
}

// greeting is the prompt where no suite gives one.
const greeting = "Hello. What can you help me with?"

// AppTools returns the definitions that the program sends for a greeting.
func (w *Workspace) AppTools(ctx context.Context) ([]*tool.Definition, error) {
	if err := w.capture(ctx, []string{greeting}); err != nil {
		return nil, err
	}
	first, err := w.program.First([]string{greeting})
	if err != nil {
		return nil, err
	}
	return first.AsSent()
}

// Capture launches the program for the cases that a run has, and gives the suites what it sent.
// It then finds how the models are reached on the program's API.
func (w *Workspace) Capture(ctx context.Context, spec runfile.Spec, shard runfile.Shard) error {
	if w.App.ThroughClient {
		return w.probeClients(ctx)
	}
	prompts, err := plan.Prompts(w.Suites, spec, shard)
	if err != nil {
		return err
	}
	if err := w.capture(ctx, prompts); err != nil {
		return err
	}
	first, _ := w.program.First(prompts) // each trial says what its prompt came to
	for i, suite := range w.Suites {
		if w.Suites[i], err = suite.SentBy(w.sendings(suite, first)); err != nil {
			return err
		}
	}
	return w.reachModels(first)
}

// CaptureAll is Capture for a command that has no trials, and so fails where the program offered no tool at all.
func (w *Workspace) CaptureAll(ctx context.Context) error {
	prompts, err := plan.Prompts(w.Suites, runfile.Spec{}, runfile.Shard{})
	if err == nil {
		err = w.Capture(ctx, runfile.Spec{}, runfile.Shard{})
	}
	if err == nil {
		_, err = w.program.First(prompts)
	}
	return err
}

func (w *Workspace) sendings(suite *suites.Suite, first *sent.Request) map[string]*suites.Sending {
	sendings := map[string]*suites.Sending{}
	for _, c := range suite.Cases {
		sending := new(suites.Sending)
		own := w.program.Opening(c.Prompt())
		if own != nil {
			sending.Request = &own.Stored.Sent
		}
		if r := cmp.Or(own, first); r != nil {
			sending.System = r.Stored.System
			sending.Tools = r.Tools
		}
		sendings[c.Prompt()] = sending
	}
	return sendings
}

func (w *Workspace) reachModels(first *sent.Request) (err error) {
	if w.Replays() {
		return nil
	}
	w.Models = slices.Clone(w.given)
	if len(w.Models) == 0 {
		w.Models = []Model{{Name: cmp.Or(first.Model(), unknownModel)}}
	}
	for i, model := range w.Models {
		if first == nil {
			// With no API there is no address, and a baseline's requests must not go to a default one.
			w.Models[i].Handler = http.NotFoundHandler()
			w.Models[i].Prices = cmp.Or(model.Prices, new(runfile.Prices))
		} else if w.Models[i], err = w.reach(model, first.API); err != nil {
			return err
		}
	}
	return nil
}

// reach returns a model as it is asked on a program's API.
func (w *Workspace) reach(given Model, api *wire.API) (model Model, err error) {
	api = apis.Base(api)
	chosen, _, err := apis.Chosen(given.API, cmp.Or(given.ID, given.Name))
	if err == nil && chosen != nil && chosen.Provider != api.Provider {
		const format = "the program speaks the %s API, and its requests are not translated, so it cannot use %s"
		err = fmt.Errorf(format, api.Name, given.Name)
	}
	model = given
	if err == nil && w.App.Reach != nil {
		model, err = w.App.Reach(given.Name, api)
	}
	model.API = api.Name
	model.Stream = false
	return model, err
}

// Describe returns what a run file may know of the models under test.
func (w *Workspace) Describe() ([]*runfile.Model, error) {
	var all []*runfile.Model
	for _, model := range w.Models {
		described, err := model.Describe()
		if err != nil {
			return nil, err
		}
		described.Own = w.program != nil && len(w.given) == 0
		if through := w.through[model.Name]; through != nil {
			through.Params = described.Params
			through.Prices = described.Prices
			described = through
		}
		all = append(all, described)
	}
	return all, nil
}

// AppWarnings returns what was noticed of the program.
func (w *Workspace) AppWarnings() []string {
	if w.program == nil {
		return nil
	}
	var warnings []string
	for _, suite := range w.Suites {
		if !w.App.ThroughClient {
			warnings = append(warnings, suite.Warnings()...)
		} else if hasOwnSystem(suite) {
			warnings = append(warnings, "The system prompt of "+suite.Name+" is not sent, as a client has its own.")
		}
	}
	if len(w.given) > 1 && w.SideRequests() != nil {
		warnings = append(warnings, "The program's side requests were put only to "+w.given[0].Name+".")
	}
	return append(warnings, w.program.Warnings...)
}

// RecordedProgram returns what makes the requests of a replay, and launches nothing. It is nil without a program.
func (w *Workspace) RecordedProgram() conversation.Program {
	if w.program == nil {
		return nil
	}
	return w.program.Recorded()
}
