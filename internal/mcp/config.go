package mcp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// ReadConfig returns the servers in a file that Claude Desktop, Claude Code, Cursor or VS Code keeps, and tells say
// of those that are turned off. The error lists every mistake with its place, and quotes no value.
func ReadConfig(path string, say func(format string, args ...any)) ([]Server, error) {
	root, err := readWithComments(path)
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	reader := entryReader{file: path, report: problems.In(path), workspace: workspaceOf(path, here)}
	project := projectOf(root, here)
	var servers []Server
	for _, entry := range entriesOf(root, project) {
		if isOff(entry, project) {
			say("%s: the MCP server %q is disabled, and left out", path, entry.Key)
			continue
		}
		servers = append(servers, reader.read(entry))
	}
	if len(servers) == 0 {
		reader.report(jsonx.Position{}, "%s", whyNoServer(root))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return servers, nil
}

// readWithComments reads JSON that may have comments and trailing commas.
func readWithComments(path string) (*jsonx.Value, error) {
	text, err := document.ReadText(path, document.MaxBytes)
	if err != nil {
		return nil, err
	}
	// The line break ends a comment on the last line. Comments become spaces, so places stay as they are.
	standard, err := hujson.Standardize(append(text, '\n'))
	if err != nil {
		// Only the place is kept: the library quotes what it could not read, which may be a key.
		problem := document.Problem{File: path, Message: "this is not JSON; look for a missing comma, quote or bracket"}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &problem.Line, &problem.Column)
		return nil, problem
	}
	return document.ParseJSON(path, standard)
}

// entriesOf returns a file's servers in order. A project's own replace the user's of the same name.
func entriesOf(root, project *jsonx.Value) []jsonx.Member {
	lists := []*jsonx.Value{
		root.Get("mcpServers"),
		root.First("servers", "mcp.servers"),
		root.At("/mcp/servers"),
		root.At("/settings/mcp/servers"), // a .code-workspace file
		project.Get("mcpServers"),
	}
	all := jsonx.NewObject()
	for _, list := range lists {
		for _, entry := range list.Fields() {
			all.Set(entry.Key, entry.Value)
		}
	}
	return all.Members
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

func isOff(entry jsonx.Member, project *jsonx.Value) bool {
	names := func(name *jsonx.Value) bool { return name.Str() == entry.Key }
	return entry.Value.Get("disabled").True() || entry.Value.Get("enabled").False() ||
		slices.ContainsFunc(project.Get("disabledMcpServers").List(), names)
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
	return "no MCP server is enabled here; servers are listed under mcpServers, servers or mcp.servers"
}

// workspaceOf returns the project that a file belongs to. A user's own file serves any, and so the current folder.
func workspaceOf(path, here string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	folder := filepath.Dir(path)
	home, _ := os.UserHomeDir() // without a home, no file is in it
	switch {
	case slices.Contains([]string{".claude.json", "claude_desktop_config.json"}, filepath.Base(path)),
		folder == filepath.Join(home, ".cursor"),
		filepath.Base(folder) == "User": // where VS Code keeps a user's settings
		return here
	case slices.Contains([]string{".vscode", ".cursor"}, filepath.Base(folder)):
		return filepath.Dir(folder)
	}
	return folder
}
