package settings

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
)

const configName = "tooltrial.yaml"

// named is a model of tooltrial.yaml.
type named struct {
	harness.Model
	keyVariable string
}

func readConfig(path string) (map[string]named, error) {
	root, err := document.Read(path)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	report, models := problems.In(path), map[string]named{}
	list := root.Get("models")
	if report.Mapping(root, configName, "models", "$schema") && list.Given() && report.Mapping(list, "models", list.Keys()...) {
		for _, member := range list.Members {
			models[member.Key] = readModel(member, report)
		}
	}
	return models, problems.Err()
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func readModel(member jsonx.Member, report document.Reporter) named {
	v, m := member.Value, named{Model: harness.Model{Name: member.Key, Params: map[string]json.RawMessage{}}}
	if !v.Given() || !report.Mapping(v, "a model", "model", "base_url", "api", "api_key_env", "stream", "params", "prices") {
		return m
	}
	m.ID, m.BaseURL, m.API = report.Text(v.Get("model"), "model"), report.Text(v.Get("base_url"), "base_url"), report.Text(v.Get("api"), "api")
	m.Stream, m.keyVariable = *cmp.Or(report.Bool(v.Get("stream"), "stream"), new(false)), report.Text(v.Get("api_key_env"), "api_key_env")
	if _, err := client.ParseAddress(cmp.Or(m.BaseURL, client.OpenAI)); err != nil {
		report(v.Get("base_url").Position, "%v", err)
	}
	if m.API != "" && m.API != "chat" && m.API != "responses" {
		report(v.Get("api").Position, "api must be chat or responses")
	}
	// The value is not quoted, as it may be the key itself.
	if m.keyVariable != "" && !variableName.MatchString(m.keyVariable) {
		report(v.Get("api_key_env").Position, "api_key_env is the name of the variable that holds the key, not the key")
	}
	if params := v.Get("params"); params.Given() && report.Mapping(params, "params", params.Keys()...) {
		for _, param := range params.Members {
			m.Params[param.Key] = param.Value.Append(nil)
		}
	}
	if prices := v.Get("prices"); prices.Given() && report.Mapping(prices, "prices", "input", "cached_input", "output") {
		price := func(key string) float64 { return report.Number(prices.Get(key), key, 0, math.MaxInt32) }
		if m.Prices = (&runfile.Prices{Input: price("input"), CachedInput: price("cached_input"), Output: price("output")}); !prices.Get("input").Given() || !prices.Get("output").Given() {
			report(prices.Position, "prices needs input and output, each for a million tokens")
		}
	}
	return m
}
