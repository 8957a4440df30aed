package app

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/process"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Client is the recipe that starts an MCP client. docs/clients.md describes its keys.
type Client struct {
	Name    string
	install string
	// command gets the prompt as a program's does. modelArgs follow it where a model is known.
	command, modelArgs []string
	// defaultModel is for a client that cannot do without one. plainModel is one that calls tools with no script.
	defaultModel, plainModel string
	env                      []string
	files, eachServer        []pair
	// eachAPI holds further values for a client that speaks several APIs, the default first.
	eachAPI []jsonx.Member

	namespace, toolName string
	search, script      ownTool
}

type pair struct{ name, text string }

// ownTool is the client's tool for searching, or for running a script. forAll is the input that reveals every tool.
type ownTool struct{ name, forAll string }

//go:embed clients.yaml
var builtInRecipes []byte

// BuiltInClients returns the recipes that ship with tooltrial, by name.
func BuiltInClients() (map[string]*Client, error) {
	const file = "clients.yaml"
	root, err := document.Parse(file, builtInRecipes)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	clients := map[string]*Client{}
	for _, member := range root.Members {
		clients[member.Key] = ReadClient(member.Key, member.Value, problems.In(file))
	}
	return clients, problems.Err()
}

// ReadClient reads a recipe.
func ReadClient(name string, v *jsonx.Value, report document.Reporter) *Client {
	c := &Client{Name: name}
	if !report.Mapping(v, "a client", "install", "command", "model_args", "default_model", "plain_model", "env",
		"files", "each_server", "each_api", "namespace", "tool_name", "search", "script") {
		return c
	}
	text := func(key string) string { return report.Text(v.Get(key), key) }
	c.install = text("install")
	c.defaultModel = text("default_model")
	c.plainModel = text("plain_model")
	c.namespace = text("namespace")
	c.toolName = text("tool_name")
	c.command = ReadCommand(v, report)
	for _, word := range v.Get("model_args").List() {
		c.modelArgs = append(c.modelArgs, word.Plain())
	}
	c.env = ReadVariables(v.Get("env"), report)
	c.files = readPairs(v.Get("files"), "files", report)
	c.eachServer = readPairs(v.Get("each_server"), "each_server", report)
	c.eachAPI = v.Get("each_api").Fields()
	c.search = readOwnTool(v.Get("search"), "search", report)
	c.script = readOwnTool(v.Get("script"), "script", report)
	if !strings.Contains(c.toolName, "{tool}") || len(c.eachServer) == 0 {
		report(v.Position, "a client needs each_server, and a tool_name that holds {tool}")
	}
	for _, file := range v.Get("files").Fields() {
		if !filepath.IsLocal(file.Key) {
			report(file.Position, "a client's file must be in or below its temporary home")
		}
	}
	return c
}

func readOwnTool(v *jsonx.Value, what string, report document.Reporter) ownTool {
	if v.Given() {
		report.Mapping(v, what, "tool", "for_all")
	}
	return ownTool{report.Text(v.Get("tool"), "tool"), report.Text(v.Get("for_all"), "for_all")}
}

func readPairs(v *jsonx.Value, what string, report document.Reporter) (pairs []pair) {
	if v.Given() {
		report.Mapping(v, what, v.Keys()...)
	}
	for _, member := range v.Fields() {
		if member.Value.Is(jsonx.Object) {
			report(member.Position, `want text; write a value such as "{url}" in quotes`)
		}
		pairs = append(pairs, pair{member.Key, member.Value.Plain()})
	}
	return pairs
}

// ReadVariables returns NAME=VALUE for each member of a mapping, which may be nil.
func ReadVariables(v *jsonx.Value, report document.Reporter) (variables []string) {
	for _, p := range readPairs(v, "env", report) {
		variables = append(variables, p.name+"="+p.text)
	}
	return variables
}

// ReadCommand reads the command of a mapping, as one text or as a list of words.
func ReadCommand(owner *jsonx.Value, report document.Reporter) (words []string) {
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
