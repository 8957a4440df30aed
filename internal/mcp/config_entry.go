package mcp

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var (
	commandTypes = []string{"", "stdio", "local"}
	addressTypes = []string{"", "sse", "http", "remote", "streamable-http", "streamable_http", "streamablehttp"}
)

// entryReader reads one server of a configuration. Keys that it does not know are the client's own, and pass.
type entryReader struct {
	file, workspace, here string
	report                document.Reporter
	dialect
	// name is the server's, and env holds the variables that it has been given so far.
	name string
	env  map[string]string
	// expanded gathers the values of the variables that were filled in.
	expanded *[]string
	isScript bool
}

func (r entryReader) read(entry entry) Server {
	r.dialect = entry.dialect
	r.name = entry.Key
	r.env = map[string]string{}
	r.expanded = new([]string)
	v := entry.Value
	server := Server{Name: entry.Key, Config: r.file}
	kind := strings.ToLower(v.Get("type").Str())
	command := v.Get("command")
	address := v.First(addressKeys...)
	r.readEnv(v)
	switch {
	case !slices.Contains(commandTypes, kind) && !slices.Contains(addressTypes, kind):
		r.refuse(v.Get("type"), "its type must be stdio, http or sse")
	case (command.Str() != "" || len(command.List()) > 0) && slices.Contains(commandTypes, kind):
		server.Command = r.command(command, v.Get("args"))
		server.Dir = r.folder(v.Get("cwd"))
		for _, name := range slices.Sorted(maps.Keys(r.env)) {
			server.Env = append(server.Env, name+"="+r.env[name])
		}
	case address.Str() != "" && slices.Contains(addressTypes, kind):
		server.URL = r.text(address, "url")
		server.SSE = kind == "sse"
		server.Headers = r.headers(v)
		server.Dir = r.workspace
		if helper := v.Get("headersHelper"); helper.Given() {
			server.headersHelper = r.script(helper, "headersHelper")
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

// command returns the program and its arguments, which OpenCode writes as one list.
func (r entryReader) command(program, arguments *jsonx.Value) []string {
	if arguments.Given() && !arguments.Is(jsonx.Array) {
		r.refuse(arguments, "args must be a list, not %s", arguments.Kind)
	}
	var words []string
	for i, word := range slices.Concat(document.OneOrMany(program), arguments.List()) {
		if i > 0 && shellFlag().MatchString(words[i-1]) {
			words = append(words, r.script(word, "an argument"))
		} else {
			words = append(words, r.text(word, "an argument"))
		}
	}
	words[0] = withHome(words[0])
	return words
}

var shellFlag = lazy.Regexp(`^-[eil]*c$`)

// script is text for a shell's command, whose $NAME is left to the shell.
func (r entryReader) script(v *jsonx.Value, what string) string {
	r.isScript = true
	return r.text(v, what)
}

func (r entryReader) headers(v *jsonx.Value) []string {
	var headers []string
	for _, header := range r.members(v.First(headerKeys...), "headers") {
		headers = append(headers, header.Key+": "+r.text(header.Value, "a header"))
	}
	// Codex names variables in keys of their own, and leaves out a header whose variable is not set.
	for _, header := range r.members(v.Get("env_http_headers"), "env_http_headers") {
		if value := os.Getenv(header.Value.Str()); value != "" {
			headers = append(headers, header.Key+": "+value)
		}
	}
	if variable := v.Get("bearer_token_env_var"); variable.Given() {
		token := os.Getenv(variable.Str())
		if token == "" {
			r.refuse(variable, "its bearer_token_env_var is not set: %s", withhold.Name(variable.Str()))
		}
		headers = append(headers, "Authorization: Bearer "+token)
	}
	return headers
}

// readEnv reads envFile and then env, which wins.
func (r entryReader) readEnv(v *jsonx.Value) {
	if file := v.Get("envFile"); file.Given() {
		r.readEnvFile(file)
	}
	for _, name := range v.Get("env_vars").List() {
		if value, set := os.LookupEnv(name.Str()); set {
			r.env[name.Str()] = value
		}
	}
	for _, variable := range r.members(v.First(envKeys...), "env") {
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
