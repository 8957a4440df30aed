package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// RetrievalFlags is what the command line says about retrievers.
type RetrievalFlags struct {
	Embedder string
	// Retrievers holds NAME=URL or NAME=COMMAND.
	Retrievers []string
	// NoOtherModel is set by a command whose --base-url can be meant only for the embedder.
	NoOtherModel bool
}

// Retrieval is the retrievers of a command.
type Retrieval struct {
	// Config has its Embedder, Own and Environment set.
	Config retrieval.Config
	// Notices says, a line each, what is asked. Files holds the paths that settings may come from.
	Notices, Files []string
}

// ResolveRetrieval finds the retrievers of a command. by names those that are used: only they need a key, and get
// a notice. Of the models' flags it reads the address and the config file.
func ResolveRetrieval(flags RetrievalFlags, models Flags, use Use, by []string) (*Retrieval, error) {
	path := cmp.Or(models.Config, nearest(configName))
	config, err := readConfig(path)
	if err != nil {
		return nil, err
	}
	given, err := parseRetrievers(flags.Retrievers)
	if err != nil {
		return nil, err
	}
	s := &Settings{flags: Flags{BaseURL: models.BaseURL}, use: use, env: environment{path: nearest(".env")}}
	r := &Retrieval{Files: []string{path, s.env.path}}
	embedder := flags.Embedder
	if use != Stored { // a recording names its own
		embedder = cmp.Or(embedder, config.embedder)
	}
	if config.models[embedder].BaseURL != "" && !flags.NoOtherModel {
		s.flags.BaseURL = "" // it is meant for the model under test
	}
	if embedder != "" && slices.ContainsFunc(by, retrieval.UsesEmbedder) {
		r.Config.Embedder, err = s.embedder(embedder, config.models[embedder])
		if err := cmp.Or(s.env.err, err); err != nil {
			return nil, err
		}
	}
	r.Config.Own = config.retrievers
	maps.Copy(r.Config.Own, given)
	for _, name := range slices.Sorted(maps.Keys(r.Config.Own)) {
		if use == Stored || !slices.Contains(by, name) {
			continue
		}
		if strings.Contains(r.Config.Own[name], withhold.Placeholder) {
			return nil, fmt.Errorf("the retriever %s: put the real value in place of %s", name, withhold.Placeholder)
		}
		s.notify("the retriever %s: %s", name, withhold.Server(r.Config.Own[name]))
	}
	keyVariables, err := KeyVariables(models.Config)
	r.Config.Environment = withhold.Environment(os.Environ(), keyVariables)
	r.Notices = s.Notices
	return r, err
}

func (s *Settings) embedder(name string, m named) (*retrieval.Embedder, error) {
	if strings.Contains(name, "://") {
		return nil, errors.New("--embedder takes a model's name; give its address as --base-url, or in " + configName)
	}
	m.Name = name
	if s.use != Stored {
		api, sent, err := apis.Chosen(m.API, cmp.Or(m.ID, name))
		switch {
		case err != nil:
			return nil, err
		case api != nil && api.Provider != apis.Common.Provider:
			return nil, fmt.Errorf("the embedder %s needs an OpenAI-compatible API, not %s", name, api.Name)
		case sent == workspace.Mock && s.flags.BaseURL == "" && m.BaseURL == "":
			return nil, errors.New("the built-in mock makes no embeddings; bm25 needs no model")
		}
		if err := s.connect(&m, apis.Common, "embeddings"); err != nil {
			return nil, err
		}
	}
	return &retrieval.Embedder{
		Name: name, ID: m.ID, BaseURL: m.BaseURL, APIKey: m.APIKey, Headers: m.Headers, Prices: m.Prices,
	}, nil
}

func parseRetrievers(pairs []string) (map[string]string, error) {
	targets := map[string]string{}
	for _, pair := range pairs {
		name, target, _ := strings.Cut(pair, "=")
		if !retrieval.IsName(name) || strings.Trim(target, "= ") == "" {
			return nil, errors.New("--retriever: want NAME=URL or NAME=COMMAND, as in 'mine=python search.py'")
		}
		if err := retrieval.CheckOwn(name, target); err != nil {
			return nil, fmt.Errorf("--retriever: %w", err)
		}
		if _, twice := targets[name]; twice {
			return nil, fmt.Errorf("--retriever: %s is given twice", name)
		}
		targets[name] = target
	}
	return targets, nil
}

// ShownRetriever returns a value of --retriever without what may be secret.
func ShownRetriever(pair string) string {
	if _, err := parseRetrievers([]string{pair}); err != nil {
		return withhold.Placeholder
	}
	name, target, _ := strings.Cut(pair, "=")
	return name + "=" + withhold.Server(target)
}

// ShownEmbedder returns a value of --embedder, unless it is an address that was given by mistake.
func ShownEmbedder(name string) string {
	if strings.Contains(name, "://") {
		return withhold.Address(name)
	}
	return name
}
