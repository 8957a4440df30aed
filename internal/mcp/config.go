package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// ReadConfig returns the servers in a client's file, without those that skip accepts, and tells say of each that is
// left out. The error lists every mistake with its place, and quotes no value.
func ReadConfig(path string, skip func(name string) bool, say func(format string, args ...any)) ([]Server, error) {
	root, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	reader := entryReader{file: path, report: problems.In(path), workspace: workspaceOf(path, here), here: here}
	project := projectOf(root, here)
	var servers []Server
	skipped := false
	for _, entry := range entriesOf(root, project) {
		switch {
		case skip(entry.Key):
			skipped = true
			say("%s: the MCP server %q is left out by --mcp-skip", path, entry.Key)
		case isOff(entry, root, project):
			say("%s: the MCP server %q is disabled, and left out", path, entry.Key)
		default:
			server := reader.read(entry)
			server.hides = func(tool string) bool { return hidesTool(entry, root, tool) }
			servers = append(servers, server)
		}
	}
	if len(servers) == 0 && !skipped {
		reader.report(jsonx.Position{}, "%s", whyNoServer(root))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return servers, nil
}

const knownFiles = "--mcp-config reads the files of Claude, Codex, Cursor, Gemini CLI, OpenCode and VS Code; " +
	"give any other server's command or URL with --mcp"

var opensObject = lazy.Regexp(`^(?:\s|//.*|/\*(?s:.*?)\*/)*\{`)

// readSettings reads TOML, or JSON that may have comments and trailing commas.
// Of an error only the place is kept: the libraries quote what they could not read, which may be a key.
func readSettings(path string) (*jsonx.Value, error) {
	text, err := document.ReadText(path, document.MaxBytes)
	switch {
	case err != nil:
		return nil, err
	case document.HasExtension(path, ".toml"):
		return parseTOML(path, text)
	case !opensObject().Match(text):
		return nil, document.Problem{File: path, Message: "this is neither a JSON object nor a .toml file; " +
			knownFiles}
	}
	// The line break ends a comment on the last line. Comments become spaces, so places stay as they are.
	standard, err := hujson.Standardize(append(text, '\n'))
	if err != nil {
		problem := document.Problem{File: path, Message: "this is not JSON; look for a missing comma, quote or bracket"}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &problem.Line, &problem.Column)
		return nil, problem
	}
	return document.ParseJSON(path, standard)
}

func parseTOML(path string, text []byte) (*jsonx.Value, error) {
	var settings any
	if err := toml.Unmarshal(text, &settings); err != nil {
		problem := document.Problem{File: path, Message: "this is not valid TOML"}
		if at, isPlaced := errors.AsType[*toml.DecodeError](err); isPlaced {
			line, column := at.Position()
			problem.Position = jsonx.Position{Line: int32(line), Column: int32(column)}
		}
		return nil, problem
	}
	asJSON, err := json.Marshal(settings)
	if err != nil {
		return nil, document.Problem{File: path, Message: err.Error()}
	}
	root, err := jsonx.Parse(asJSON)
	if err != nil {
		return nil, document.Problem{File: path, Message: err.Error()}
	}
	return document.Place(root, jsonx.Position{}), nil
}

// projectOf returns what ~/.claude.json keeps for the nearest project at or above a folder, or nil.
func projectOf(root *jsonx.Value, folder string) *jsonx.Value {
	projects := root.Get("projects")
	project := cmp.Or(projects.Get(folder), projects.Get(filepath.ToSlash(folder)))
	if parent := filepath.Dir(folder); project == nil && parent != folder {
		return projectOf(root, parent)
	}
	return project
}

func whyNoServer(root *jsonx.Value) string {
	var folders []string
	for _, project := range root.Get("projects").Fields() {
		if len(project.Value.Get("mcpServers").Fields()) > 0 {
			folders = append(folders, project.Key)
		}
	}
	if len(folders) > 0 {
		return "no MCP server is enabled for this folder; run the command in a project that has one: " +
			phrase.Some(folders, 5)
	}
	if other := root.Get("mcpServers").Str(); other != "" {
		return "this plugin lists its MCP servers in another file; give that one: " + other
	}
	if len(entriesOf(root, nil)) > 0 {
		return "no MCP server is enabled here"
	}
	return "no MCP server is listed here; " + knownFiles
}

var projectFolders = []string{".vscode", ".cursor", ".gemini", ".codex", ".opencode", ".roo", ".zed", ".claude-plugin"}

// workspaceOf returns the project that a file belongs to. A user's own file serves any, and so the current folder.
func workspaceOf(path, here string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	folder := filepath.Dir(path)
	home, _ := os.UserHomeDir() // without a home, no file is in it
	switch {
	case slices.Contains([]string{".claude.json", "claude_desktop_config.json"}, filepath.Base(path)),
		filepath.Dir(folder) == home && strings.HasPrefix(filepath.Base(folder), "."),
		folder == filepath.Join(home, ".config", "opencode"),
		filepath.Base(folder) == "User": // where VS Code keeps a user's settings
		return here
	case slices.Contains(projectFolders, filepath.Base(folder)):
		return filepath.Dir(folder)
	}
	return folder
}
