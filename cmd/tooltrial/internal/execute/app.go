package execute

import (
	"cmp"
	"context"
	"errors"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// appServer is the server of the tools that a program lists for a command with no suite.
const appServer = "app"

// loadApp finds the program, if there is one. Where no suite gives it prompts, it is only a source of definitions.
func (s *Sources) loadApp(ctx context.Context, w *workspace.Workspace) (err error) {
	switch {
	case s.AppCommand == "":
		if len(s.Suites) > 0 && !s.MCP.Given() {
			w.App, err = w.RecordedApp()
		}
		if err == nil && s.RunTools && w.App == nil {
			return errors.New("--run-tools needs --app")
		}
		return err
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
	if s.Models.API != "" || s.Models.Stream {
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
