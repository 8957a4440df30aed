package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/suites"
)

// Client is an MCP client with one model. The model's Name is empty where the client is left to choose.
type Client struct {
	Recipe *app.Client
	Model  Model
}

// Name is what results call the pair, and what --client takes.
func (c Client) Name() string { return strings.TrimSuffix(c.Recipe.Name+"="+c.Model.Name, "=") }

func (c Client) setup() (app.Setup, error) {
	api, model, err := apis.Chosen(c.Model.API, cmp.Or(c.Model.ID, c.Model.Name))
	setup := app.Setup{Client: c.Recipe, Model: model}
	if api != nil {
		setup.API = api.Name
	}
	return setup, err
}

// serverOf names the server that tools came from, or else their file.
func serverOf(tools []*tool.Definition) string {
	if len(tools) == 0 {
		return ""
	}
	origin := tool.OriginOf(tools[0])
	file := filepath.Base(origin.File)
	return cmp.Or(origin.Server, strings.TrimSuffix(file, filepath.Ext(file)))
}

// probeClients launches each client once, to find its version and how its model is reached.
func (w *Workspace) probeClients(ctx context.Context) error {
	if w.through != nil {
		return nil
	}
	if err := w.openProgram(); err != nil {
		return err
	}
	w.through = map[string]*runfile.Model{}
	var first app.Offered
	for _, suite := range slices.Backward(w.Suites) {
		for _, c := range slices.Backward(suite.Cases) {
			if len(c.Tools) > 0 {
				first = app.Offered{Tools: c.Tools, System: c.System}
			}
		}
	}
	if len(first.Tools) == 0 {
		return errors.New("--client needs tools: name a tool file in the suite, or give --mcp")
	}
	w.program.Server = serverOf(first.Tools)
	if len(w.App.Clients) > 0 {
		w.Models = nil
	}
	for _, client := range w.App.Clients {
		model := Model{Name: client.Name()}
		if !w.Replays() {
			var err error
			if model, err = w.probe(ctx, client, first); err != nil {
				return err
			}
		}
		w.Models = append(w.Models, model)
	}
	return nil
}

func (w *Workspace) probe(ctx context.Context, client Client, first app.Offered) (Model, error) {
	setup, err := client.setup()
	if err != nil {
		return Model{}, err
	}
	described := &runfile.Model{Name: client.Name(), ID: setup.Model, Client: setup.Name, Own: true}
	asksFor, err := w.program.Probe(ctx, setup, described, first)
	if err != nil {
		return Model{}, err
	}
	w.through[described.Name] = described
	given := client.Model
	given.Name = cmp.Or(given.Name, asksFor)
	model, err := w.reach(given, apis.Named(described.API))
	model.ID = cmp.Or(model.ID, model.Name)
	model.Name = described.Name
	return model, err
}

// Inspect returns what each client gives the model of some tools.
func (w *Workspace) Inspect(ctx context.Context, tools []*tool.Definition) ([]*app.Sight, error) {
	if err := w.openProgram(); err != nil {
		return nil, err
	}
	w.program.Server = serverOf(tools)
	sights := make([]*app.Sight, len(w.App.Clients))
	var group errgroup.Group
	for i, client := range w.App.Clients {
		group.Go(func() error {
			setup, err := client.setup()
			if err == nil {
				sights[i], err = w.program.Inspect(ctx, setup, tools)
			}
			return err
		})
	}
	return sights, group.Wait()
}

func hasOwnSystem(suite *suites.Suite) bool {
	return slices.ContainsFunc(suite.Cases, func(c *suites.Case) bool {
		return c.System != "" && c.System != tool.Instructions(c.Tools)
	})
}
