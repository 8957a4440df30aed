package execute

import (
	"cmp"
	"context"
	"errors"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// appServer is the server of the tools that a program lists for a command with no suite.
const appServer = "app"

// loadApp finds the program, if there is one. Where no suite gives it prompts, it is only a source of definitions.
func (s *Sources) loadApp(ctx context.Context, w *workspace.Workspace) (err error) {
	switch {
	case len(s.Clients) > 0 && s.AppCommand != "":
		return errors.New("give --app or --client, not both")
	case len(s.Clients) > 0:
		return s.loadClients(w)
	case s.AppCommand == "":
		return s.loadRecordedApp(w)
	case s.MCP.Given():
		return errors.New("--app tests the tools that the program sends, so it goes with no --mcp or --mcp-config")
	}
	w.App, err = settings.App(s.AppCommand, s.Models.Config)
	if err != nil {
		return err
	}
	w.App.RunTools = w.App.RunTools || s.RunTools
	w.App.Dry = s.DryRun
	w.Timeout = cmp.Or(w.Timeout, s.MCP.Timeout) // which --timeout sets where no model is asked
	if len(s.Suites) > 0 {
		return nil
	}
	listing := &workspace.Workspace{Access: workspace.Access{App: w.App, Timeout: w.Timeout}}
	listing.App.Dry = true
	w.App = nil
	w.Served, err = listing.AppTools(ctx)
	for _, d := range w.Served {
		tool.SetServer(d, appServer)
	}
	w.Tools = append(w.Tools, w.Served...)
	return err
}

// connectApp notes the models that were given. Their addresses and keys wait until the program has shown its API.
func (s *Sources) connectApp(w *workspace.Workspace, say Say) error {
	if s.Models.API != "" && !w.App.ThroughClient || s.Models.Stream {
		say("warning: --api and --stream are not used, as the program's requests go on as they are")
	}
	if len(s.Models.Names) > 0 {
		given := s.Models
		given.API = ""
		given.Stream = false
		found, err := settings.Resolve(given, settings.Stored)
		if err != nil {
			return err
		}
		w.Models = found.Models
	}
	reached := map[string]workspace.Model{}
	w.App.Reach = func(name string, api *wire.API) (workspace.Model, error) {
		key := api.Name + " " + name
		if model, known := reached[key]; known {
			return model, nil
		}
		flags := s.Models
		flags.Names = []string{name}
		flags.API = api.Name
		found, err := settings.Resolve(flags, s.use())
		if err != nil {
			return workspace.Model{}, err
		}
		sayEach(say, found.Notices)
		reached[key] = found.Models[0]
		return found.Models[0], nil
	}
	return nil
}

func (s *Sources) loadRecordedApp(w *workspace.Workspace) (err error) {
	if len(s.Suites) > 0 {
		w.App, err = w.RecordedApp()
	}
	switch {
	case err != nil:
	case w.App != nil && w.App.ThroughClient:
		w.App.Recipes, err = settings.Recipes(s.Models.Config)
	case w.App != nil && s.MCP.Given():
		w.App = nil
	case w.App == nil && s.RunTools:
		err = errors.New("--run-tools needs --app or --client")
	}
	return err
}

func (s *Sources) loadClients(w *workspace.Workspace) (err error) {
	w.App = &workspace.App{App: runfile.App{ThroughClient: true, RunTools: s.RunTools}, Dry: s.DryRun}
	w.Timeout = cmp.Or(w.Timeout, s.MCP.Timeout)
	if w.App.Recipes, err = settings.Recipes(s.Models.Config); err != nil {
		return err
	}
	w.App.Clients, err = settings.Clients(s.Clients, w.App.Recipes, s.Models)
	return err
}
