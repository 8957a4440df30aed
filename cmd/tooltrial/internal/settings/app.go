package settings

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/process"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// App returns the program that tooltrial.yaml has under a name, or else the one that the text is the command of.
func App(text, config string) (*workspace.App, error) {
	known, err := readConfig(cmp.Or(config, nearest(configName)))
	if err != nil {
		return nil, err
	}
	program := known.apps[text]
	if program == nil {
		words, err := process.Words(text)
		if err != nil {
			return nil, fmt.Errorf("--app: %w", err)
		}
		program = &workspace.App{Command: &app.Command{Words: words}}
	}
	program.Command.KeyVariables, err = KeyVariables(config)
	return program, err
}

// readApp reads a command, or a mapping that holds one. It runs in the folder of the file.
func readApp(v *jsonx.Value, folder string, report document.Reporter) *workspace.App {
	if !v.Is(jsonx.Object) {
		v = jsonx.Pair("command", v)
	}
	report.Mapping(v, "an app", "command", "dir", "env", "run_tools")
	command := &app.Command{Words: app.ReadCommand(v, report), Env: app.ReadVariables(v.Get("env"), report)}
	command.Dir = report.Text(v.Get("dir"), "dir")
	if !filepath.IsAbs(command.Dir) {
		command.Dir = filepath.Join(folder, command.Dir)
	}
	program := &workspace.App{Command: command}
	program.RunTools = report.On(v.Get("run_tools"), "run_tools")
	return program
}

// Recipes returns those of the built-in clients and of tooltrial.yaml, by name.
func Recipes(config string) (map[string]*app.Client, error) {
	known, err := readConfig(cmp.Or(config, nearest(configName)))
	if err != nil {
		return nil, err
	}
	recipes, err := app.BuiltInClients()
	maps.Copy(recipes, known.clients)
	return recipes, err
}

// Clients returns each client, given as NAME or NAME=MODEL. One with no model of its own is paired with each of the
// flags' models.
func Clients(written []string, recipes map[string]*app.Client, flags Flags) ([]workspace.Client, error) {
	var clients []workspace.Client
	for _, text := range written {
		name, model, hasModel := strings.Cut(text, "=")
		recipe := cmp.Or(recipes[name], recipes[strings.ToLower(name)])
		if recipe == nil {
			names := strings.Join(slices.Sorted(maps.Keys(recipes)), ", ")
			return nil, fmt.Errorf("--client: no client is named %q; there are %s", name, names)
		}
		own := flags
		if hasModel {
			own.Names = []string{model}
		}
		if len(own.Names) == 0 {
			clients = append(clients, workspace.Client{Recipe: recipe, Model: workspace.Model{API: flags.API}})
			continue
		}
		found, err := Resolve(own, Stored)
		if err != nil {
			return nil, err
		}
		for _, m := range found.Models {
			clients = append(clients, workspace.Client{Recipe: recipe, Model: m})
		}
	}
	return clients, nil
}
