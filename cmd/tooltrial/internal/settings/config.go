package settings

import (
	"encoding/json"
	"math"
	"path/filepath"
	"regexp"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

const configName = "tooltrial.yaml"

// named is a model of tooltrial.yaml.
type named struct {
	workspace.Model
	keyVariable string
	// headers may refer to variables, as ${NAME}.
	headers map[string]string
}

// configFile is what tooltrial.yaml says.
type configFile struct {
	models   map[string]named
	embedder string
	// retrievers holds each one's URL or command.
	retrievers map[string]string
	apps       map[string]*workspace.App
	clients    map[string]*app.Client
}

// readConfig reads a file. An empty path says nothing.
func readConfig(path string) (*configFile, error) {
	config := &configFile{
		models: map[string]named{}, retrievers: map[string]string{},
		apps: map[string]*workspace.App{}, clients: map[string]*app.Client{},
	}
	if path == "" {
		return config, nil
	}
	root, err := document.Read(path)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	report := problems.In(path)
	report.Mapping(root, configName, "models", "embedder", "retrievers", "apps", "clients", "$schema")
	for _, member := range openMapping(root.Get("models"), "models", report) {
		config.models[member.Key] = readModel(member.Value, report)
	}
	for _, member := range openMapping(root.Get("apps"), "apps", report) {
		config.apps[member.Key] = readApp(member.Value, filepath.Dir(path), report)
	}
	for _, member := range openMapping(root.Get("clients"), "clients", report) {
		config.clients[member.Key] = app.ReadClient(member.Key, member.Value, report)
	}
	config.embedder = report.Text(root.Get("embedder"), "embedder")
	for _, member := range openMapping(root.Get("retrievers"), "retrievers", report) {
		config.retrievers[member.Key] = member.Value.Str()
		if !member.Value.Is(jsonx.String) {
			report(member.Position, "a retriever is a URL or a command, written as one text")
		} else if err := retrieval.CheckOwn(member.Key, member.Value.Text); err != nil {
			report(member.Position, "%v", err)
		}
	}
	return config, problems.Err()
}

// openMapping returns the members of an optional mapping whose keys are the user's to choose.
func openMapping(v *jsonx.Value, what string, report document.Reporter) []jsonx.Member {
	if v.Given() {
		report.Mapping(v, what, v.Keys()...)
	}
	return v.Fields()
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func readModel(v *jsonx.Value, report document.Reporter) named {
	var m named
	if !v.Given() {
		return m
	}
	report.Mapping(v, "a model", "model", "base_url", "api", "api_key_env", "headers", "stream", "params", "prices")
	m.ID = report.Text(v.Get("model"), "model")
	m.Prices = readPrices(v.Get("prices"), report)
	if stream := report.Bool(v.Get("stream"), "stream"); stream != nil {
		m.Stream = *stream
	}

	m.BaseURL = report.Text(v.Get("base_url"), "base_url")
	if _, err := client.ParseAddress(m.BaseURL); err != nil && m.BaseURL != "" {
		report(v.Get("base_url").Position, "%v", err)
	}

	m.API = report.Text(v.Get("api"), "api")
	if m.API != "" && apis.Named(m.API) == nil {
		report(v.Get("api").Position, "api must be %s", apis.Choices())
	}

	m.keyVariable = report.Text(v.Get("api_key_env"), "api_key_env")
	if m.keyVariable != "" && !variableName.MatchString(m.keyVariable) {
		// The value is not quoted, as it may be the key itself.
		report(v.Get("api_key_env").Position, "api_key_env is the name of the variable that holds the key, not the key")
	}

	m.headers = map[string]string{}
	for _, header := range v.Get("headers").Fields() {
		m.headers[header.Key] = header.Value.Plain()
	}
	if headers := v.Get("headers"); headers.Given() && !headers.Is(jsonx.Object) {
		report(headers.Position, "headers must be a mapping of names to values")
	}

	m.Params = map[string]json.RawMessage{}
	for _, param := range openMapping(v.Get("params"), "params", report) {
		m.Params[param.Key] = param.Value.Append(nil)
	}
	return m
}

func readPrices(v *jsonx.Value, report document.Reporter) *runfile.Prices {
	if !v.Given() {
		return nil
	}
	report.Mapping(v, "prices", "input", "cached_input", "cache_write", "output", "reasoning")
	if v.Is(jsonx.Object) && (!v.Get("input").Given() || !v.Get("output").Given()) {
		report(v.Position, "prices needs input and output, each for a million tokens")
	}
	price := func(key string) float64 { return report.Number(v.Get(key), key, 0, math.MaxInt32) }
	return &runfile.Prices{
		Input: price("input"), CachedInput: price("cached_input"), CacheWrite: price("cache_write"),
		Output: price("output"), Reasoning: price("reasoning"),
	}
}
