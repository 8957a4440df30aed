package settings

import "github.com/tooltrial/tooltrial/internal/value/document"

// KeyVariables returns every variable that api_key_env names, in the nearest tooltrial.yaml and in config, if given.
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
		}
	}
	return names, nil
}
