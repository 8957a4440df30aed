package mcp

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var serverTypes = []string{"", "stdio", "sse", "http", "streamable-http", "streamable_http", "streamablehttp"}

// entryReader reads one server of a configuration. Keys that it does not know are the client's own, and pass.
type entryReader struct {
	file, workspace string
	report          document.Reporter
	// name is the server's, and env holds the variables that it has been given so far.
	name string
	env  map[string]string
	// expanded gathers the values of the variables that were filled in.
	expanded *[]string
}

func (r entryReader) read(entry jsonx.Member) Server {
	r.name = entry.Key
	r.env = map[string]string{}
	r.expanded = new([]string)
	v := entry.Value
	server := Server{Name: entry.Key, Config: r.file}
	kind := strings.ToLower(v.Get("type").Str())
	command := v.Get("command")
	address := v.First("url", "serverUrl")
	r.readEnv(v)
	switch {
	case !slices.Contains(serverTypes, kind):
		r.refuse(v.Get("type"), "its type must be stdio, http or sse")
	case command.Str() != "" && (kind == "" || kind == "stdio"):
		server.Command = append([]string{withHome(r.text(command, "command"))}, r.arguments(v.Get("args"))...)
		server.Dir = r.folder(v.Get("cwd"))
		for _, name := range slices.Sorted(maps.Keys(r.env)) {
			server.Env = append(server.Env, name+"="+r.env[name])
		}
	case address.Str() != "" && kind != "stdio":
		server.URL = r.text(address, "url")
		server.SSE = kind == "sse"
		for _, header := range r.members(v.Get("headers"), "headers") {
			server.Headers = append(server.Headers, header.Key+": "+r.text(header.Value, "a header"))
		}
	default:
		r.refuse(v, "it needs a command (type stdio) or a url (type http or sse), as text")
	}
	server.expanded = *r.expanded
	return server
}

func (r entryReader) refuse(v *jsonx.Value, format string, args ...any) {
	r.report(v.Position, "the MCP server %q: "+format, append([]any{r.name}, args...)...)
}

// text returns a value with its variables filled in.
func (r entryReader) text(v *jsonx.Value, what string) string {
	return r.expand(r.report.Text(v, what), v)
}

func (r entryReader) members(v *jsonx.Value, what string) []jsonx.Member {
	if v.Given() && !v.Is(jsonx.Object) {
		r.refuse(v, "%s must be a mapping, not %s", what, v.Kind)
	}
	return slices.DeleteFunc(slices.Clone(v.Fields()), func(m jsonx.Member) bool { return !m.Value.Given() })
}

func (r entryReader) arguments(v *jsonx.Value) []string {
	if v.Given() && !v.Is(jsonx.Array) {
		r.refuse(v, "args must be a list, not %s", v.Kind)
	}
	var words []string
	for _, item := range v.List() {
		words = append(words, r.text(item, "an argument"))
	}
	return words
}

// readEnv reads envFile and then env, which wins.
func (r entryReader) readEnv(v *jsonx.Value) {
	if file := v.Get("envFile"); file.Given() {
		r.readEnvFile(file)
	}
	for _, variable := range r.members(v.Get("env"), "env") {
		r.env[variable.Key] = r.text(variable.Value, "a variable")
	}
}

func (r entryReader) readEnvFile(file *jsonx.Value) {
	text, err := document.ReadText(r.path(file, "envFile"), document.MaxBytes)
	if err != nil {
		r.refuse(file, "its envFile: %v", err)
		return
	}
	variables, err := godotenv.UnmarshalBytes(text)
	if err != nil {
		// The library's error quotes the file.
		r.refuse(file, "its envFile has a line that is not NAME=VALUE")
	}
	maps.Copy(r.env, variables)
}

// folder returns where a command is started.
func (r entryReader) folder(cwd *jsonx.Value) string {
	if !cwd.Given() {
		return r.workspace
	}
	folder := r.path(cwd, "cwd")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		r.refuse(cwd, "its cwd is not a folder")
	}
	return folder
}

func (r entryReader) path(v *jsonx.Value, what string) string {
	path := withHome(r.text(v, what))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.workspace, path)
}

func withHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home, _ := os.UserHomeDir() // without a home, the path stays and is not found
	return cmp.Or(home, "~") + path[1:]
}
