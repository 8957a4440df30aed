// Package settings turns flags, the environment, .env and tooltrial.yaml into models.
package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/source"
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
	Models []harness.Model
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
	params, err := parseParams(flags.Params)
	var known map[string]named
	if err == nil && config != "" {
		known, err = readConfig(config)
	}
	if err != nil {
		return nil, err
	}
	names := flags.Names
	if len(names) == 0 && use == Stored && (flags.API != "" || flags.Stream || len(params) > 0) {
		return nil, errors.New("--api, --stream and --param need --model here, to say whose recorded settings they replace")
	}
	if len(names) == 0 && use != Stored {
		if names = []string{s.env.get(modelVariable).value}; names[0] == "" {
			return nil, cmp.Or(s.env.err, ErrNoModel)
		}
	}
	for _, name := range names {
		if err := s.add(name, known[name], params); err != nil {
			return nil, cmp.Or(s.env.err, err)
		}
	}
	return s, s.env.err
}

func (s *Settings) add(name string, m named, params map[string]json.RawMessage) error {
	own := map[string]json.RawMessage{}
	maps.Copy(own, m.Params)
	maps.Copy(own, params)
	m.Name, m.Params, m.API, m.Stream = name, own, cmp.Or(strings.ToLower(s.flags.API), m.API), m.Stream || s.flags.Stream
	var err error
	switch {
	case s.use == Stored:
	case cmp.Or(m.ID, name) == harness.Mock && s.flags.BaseURL == "" && m.BaseURL == "":
		s.Notices = append(s.Notices, name+": the built-in mock, with no address and no key")
	default:
		err = s.connect(&m)
	}
	s.Models = append(s.Models, m.Model)
	return err
}

// locate returns a model's address, and the key that may be sent there.
func (s *Settings) locate(m *named) (address, key setting) {
	switch address.value = cmp.Or(s.flags.BaseURL, m.BaseURL); {
	case address.value == "":
		address = s.env.get(addressVariable)
	case s.flags.BaseURL == "" && m.keyVariable == "":
		return address, key // OpenAI's key is not for a model that has its own address
	}
	variable := cmp.Or(m.keyVariable, keyVariable)
	if address.inFile {
		return address, s.env.fromFile(variable)
	}
	return address, s.env.get(variable)
}

func (s *Settings) connect(m *named) error {
	address, key := s.locate(m)
	m.BaseURL, m.APIKey = cmp.Or(address.value, client.OpenAI), key.value
	u, err := client.ParseAddress(m.BaseURL)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(address.from, "--base-url"), err)
	}
	described, err := source.Model(m.Model).Described()
	switch {
	case err != nil:
		return err
	case strings.ContainsFunc(key.value, func(r rune) bool { return r <= ' ' || r > '~' }):
		return fmt.Errorf("%s holds a space or another character that no key has", key.from)
	case key.value == "" && s.use == Asking && m.keyVariable != "":
		return fmt.Errorf("%s needs a key, and the variable that its api_key_env names is not set", m.Name)
	case key.value == "" && s.use == Asking && client.IsOpenAI(u):
		return fmt.Errorf("%s needs a key at %s: set %s, or api_key_env in %s, or give --base-url; `--model mock` and --replay need none", m.Name, client.Shown(u), keyVariable, configName)
	}
	notice := fmt.Sprintf("%s: %s (%s API), ", m.Name, client.Shown(u), described.API)
	switch {
	case key.value != "":
		notice += "key from " + key.from
	case address.inFile:
		notice += "no key: the address is from " + s.env.path + ", which holds none"
	default:
		notice += "no key"
	}
	if s.Notices = append(s.Notices, notice); key.value != "" && u.Scheme == "http" && !client.IsLoopback(u.Hostname()) {
		s.Notices = append(s.Notices, "warning: the key travels unencrypted to "+u.Host)
	}
	return nil
}

var (
	bareWord   = regexp.MustCompile(`^\pL[\pL\pN_.-]*$`)
	pythonWord = regexp.MustCompile(`^(?:True|False|None|TRUE|FALSE|NULL|NaN)$`)
)

// parseParams reads KEY=JSON, where a bare word is text.
func parseParams(pairs []string) (map[string]json.RawMessage, error) {
	params := map[string]json.RawMessage{}
	for _, pair := range pairs {
		key, value, found := strings.Cut(pair, "=")
		switch {
		case found && key != "" && jsonx.Valid([]byte(value)):
			params[key] = []byte(value)
		case found && key != "" && bareWord.MatchString(value) && !pythonWord.MatchString(value):
			params[key] = []byte(jsonx.Quote(value))
		default:
			return nil, fmt.Errorf("--param %s: want KEY=JSON, as in temperature=0.2 or 'stop=[\"END\"]'", key)
		}
	}
	return params, nil
}
