// Package settings turns flags, the environment, .env and tooltrial.yaml into models.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Flags is what the command line says about models.
type Flags struct {
	Names        []string
	BaseURL, API string
	Stream       bool
	// Params holds KEY=JSON.
	Params []string
	// Config names a file to read in place of the nearest tooltrial.yaml.
	Config string
	// Borrowed is set where BaseURL and API were given for another model. One with a base_url of its own ignores them.
	Borrowed bool
}

// Use is what the models are wanted for.
type Use int

// Only Asking needs a key. Stored answers need no address either, and may name the models themselves.
const (
	Asking Use = iota
	Planning
	Stored
)

// Settings is the models of a command.
type Settings struct {
	Models []workspace.Model
	// Notices says, a line each, which address is asked and where its key came from.
	Notices []string
	// Files holds the paths that settings may come from.
	Files []string

	flags Flags
	use   Use
	env   environment
}

// ErrNoModel is the refusal to choose a model for the user.
var ErrNoModel = errors.New("no model is set: give --model NAME or set OPENAI_MODEL; `--model mock` needs no key")

// Resolve finds each model's address, key and parameters.
func Resolve(flags Flags, use Use) (*Settings, error) {
	config := cmp.Or(flags.Config, nearest(configName))
	s := &Settings{flags: flags, use: use, env: environment{path: nearest(".env")}}
	s.Files = []string{config, s.env.path}
	err := s.addModels(config)
	// A .env that cannot be read is the cause of whatever else is missing.
	if err := cmp.Or(s.env.err, err); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Settings) addModels(config string) error {
	params, err := parseParams(s.flags.Params)
	if err != nil {
		return err
	}
	known, err := readConfig(config)
	if err != nil {
		return err
	}
	names, err := s.names()
	if err != nil {
		return err
	}
	given := s.flags
	for _, name := range names {
		s.flags = given
		if given.Borrowed && known.models[name].BaseURL != "" {
			s.flags.BaseURL = ""
			s.flags.API = ""
		}
		if err := s.add(name, known.models[name], params); err != nil {
			return err
		}
	}
	return nil
}

// names returns the models to use. It is empty where stored answers are left to name them.
func (s *Settings) names() ([]string, error) {
	switch {
	case len(s.flags.Names) > 0:
		return s.flags.Names, nil
	case s.use == Stored && (s.flags.API != "" || s.flags.Stream || len(s.flags.Params) > 0):
		return nil, errors.New(
			"--api, --stream and --param need --model here, to say whose recorded settings they replace")
	case s.use == Stored:
		return nil, nil
	}
	name := s.env.get(modelVariable).value
	if name == "" {
		return nil, ErrNoModel
	}
	return []string{name}, nil
}

// add puts the flags over what tooltrial.yaml says of a model, which may be nothing.
func (s *Settings) add(name string, m named, params map[string]json.RawMessage) error {
	merged := map[string]json.RawMessage{}
	maps.Copy(merged, m.Params)
	maps.Copy(merged, params)
	m.Name = name
	m.Params = merged
	m.API = cmp.Or(strings.ToLower(s.flags.API), m.API)
	m.Stream = m.Stream || s.flags.Stream
	if s.use != Stored {
		if err := s.reach(&m); err != nil {
			return err
		}
	}
	s.Models = append(s.Models, m.Model)
	return nil
}

// reach prepares a model for being asked.
func (s *Settings) reach(m *named) error {
	if err := checkFilled(m.Params); err != nil {
		return err
	}
	api, sent, err := apis.Chosen(m.API, cmp.Or(m.ID, m.Name))
	if err != nil {
		return err
	}
	if sent == workspace.Mock && s.flags.BaseURL == "" && m.BaseURL == "" {
		s.notify("%s: the built-in mock, with no address and no key", m.Name)
		return nil
	}
	return s.connect(m, api, "")
}

func (s *Settings) notify(format string, args ...any) {
	s.Notices = append(s.Notices, fmt.Sprintf(format, args...))
}
