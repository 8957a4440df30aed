package settings

import (
	"cmp"
	"os"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// KeyVariables returns every variable that api_key_env or a header names, in the nearest tooltrial.yaml and in config,
// if given.
func KeyVariables(config string) ([]string, error) {
	var names []string
	for _, path := range []string{nearest(configName), config} {
		if path == "" {
			continue
		}
		root, err := document.Read(path)
		if err != nil {
			return nil, err
		}
		for _, model := range root.Get("models").Fields() {
			if name := model.Value.Get("api_key_env").Str(); name != "" {
				names = append(names, name)
			}
			for _, found := range reference.FindAllStringSubmatch(model.Value.Get("headers").String(), -1) {
				names = append(names, found[1])
			}
		}
	}
	return names, nil
}

// Keys returns those in the environment and in the nearest .env, under the usual names or one that api_key_env gives.
func Keys() (withhold.Secrets, error) {
	names, err := KeyVariables("")
	env := environment{path: nearest(".env")}
	env.fromFile("")
	variables := os.Environ()
	for name, value := range env.values {
		variables = append(variables, name+"="+value)
	}
	for _, name := range names {
		variables = append(variables, "KEY="+env.get(name).value)
	}
	return withhold.Keys(variables), cmp.Or(err, env.err)
}
