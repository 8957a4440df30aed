package settings

import (
	"cmp"
	"fmt"
	"path/filepath"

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
	command := &app.Command{Words: readCommand(v, report), Env: readVariables(v.Get("env"), report)}
	command.Dir = report.Text(v.Get("dir"), "dir")
	if !filepath.IsAbs(command.Dir) {
		command.Dir = filepath.Join(folder, command.Dir)
	}
	program := &workspace.App{Command: command}
	program.RunTools = report.On(v.Get("run_tools"), "run_tools")
	return program
}

// readCommand reads the command of a mapping, as one text or as a list of words.
func readCommand(owner *jsonx.Value, report document.Reporter) (words []string) {
	v := cmp.Or(owner.Get("command"), owner)
	for _, word := range v.List() {
		if word.Is(jsonx.Object) {
			report(word.Position, `write a word such as "{prompt}" in quotes`)
		}
		words = append(words, word.Plain())
	}
	if len(words) > 0 {
		return words
	}
	words, err := process.Words(v.Str())
	if err != nil {
		report(v.Position, "%v", err)
	}
	return words
}

func readVariables(v *jsonx.Value, report document.Reporter) (variables []string) {
	for _, member := range openMapping(v, "env", report) {
		if member.Value.Is(jsonx.Object) {
			report(member.Position, `write a value such as "{url}" in quotes`)
		}
		variables = append(variables, member.Key+"="+member.Value.Plain())
	}
	return variables
}
