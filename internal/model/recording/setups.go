package recording

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Setup is how a model was run, which a replay repeats.
type Setup struct {
	// Command is set for an experiment: explain, tune or init. Writer is then the model that words things, if another.
	Command string         `json:"command,omitempty"`
	Model   runfile.Model  `json:"model"`
	Writer  *runfile.Model `json:"writer,omitzero"`
	// Case is set where the setup holds for one case alone, as after an import.
	Case string `json:"case,omitempty"`
	runfile.Spec
	Variants []Variant `json:"variants,omitempty"`
	// AgainstBaseline is set where the run was gated against a baseline or a commit.
	AgainstBaseline bool `json:"against_baseline,omitzero"`
	// PassedOver names the variants, the base among them, that the run had and was told not to run.
	PassedOver []string `json:"passed_over,omitempty"`
	// Sources says where the definitions came from that the suites do not hold. It is nil where that is not known.
	Sources *Sources `json:"sources,omitzero"`
	// Partial is set for a run of a few cases, which leaves the last whole run's setup in force.
	Partial bool `json:"partial,omitzero"`
}

// Sources names the MCP servers of a run and, for a sweep, the files of its distractors.
type Sources struct {
	Servers     []string `json:"servers,omitempty"`
	Distractors []string `json:"distractors,omitempty"`
}

// Variant names a variant's definitions by their refs.
type Variant struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	// Design is the whole of a variant that is one.
	Design json.RawMessage `json:"design,omitempty"`
	// File is the path of the file that it was read from, if one, from the folder of the run's first suite.
	File string `json:"file,omitempty"`
}

// Names returns the variants that were run, with the base.
func (s *Setup) Names() []string {
	var names []string
	if !slices.Contains(s.PassedOver, runfile.BaseVariant) {
		names = append(names, runfile.BaseVariant)
	}
	for _, variant := range s.Variants {
		names = append(names, variant.Name)
	}
	return names
}

func (s *Setup) key() string {
	if s.Command != "" {
		return stable.Hash(experimentLine, s.Command, s.Model.Name)
	}
	return stable.Hash(s.Model.Name, s.Case, strconv.FormatBool(s.Sweep))
}

// convert makes a setup that any release wrote say what today's would.
func (s *Setup) convert() {
	s.SeedGiven = true
	s.Sweep = len(s.Counts) > 0
	if s.Auto != nil {
		s.Margin = s.Auto.Margin
	}
	name, flags, _ := strings.Cut(s.Command, " ")
	s.Command = name
	s.Rename = s.Rename || strings.Contains(flags, "rename")
}

func readSetups(entries []*entry, kind string) ([]Setup, error) {
	setups, err := decodeAll[Setup](entries, kind)
	for i := range setups {
		setups[i].convert()
	}
	return setups, err
}

// Suite lists the cases that a suite has been recorded with, which tells a removed case from another suite's.
type Suite struct {
	Name string `json:"name"`
	// File is the path from the recording's folder.
	File  string   `json:"file,omitempty"`
	Cases []string `json:"cases"`
}

func decodeAll[T any](entries []*entry, kind string) ([]T, error) {
	var all []T
	for _, e := range entries {
		if e.kind != kind {
			continue
		}
		var line T
		if err := e.decode(&line); err != nil {
			return nil, fmt.Errorf("reading the recording: %w", err)
		}
		all = append(all, line)
	}
	return all, nil
}

// Setups returns how each model was last run.
func (f *File) Setups() ([]Setup, error) { return readSetups(f.entries, setupLine) }

// OtherSetups returns the setups that later ones replaced, oldest first, and those of runs of a few cases.
func (f *File) OtherSetups() ([]Setup, error) {
	others, err := readSetups(f.entries, otherSetupLine)
	if err != nil {
		return nil, err
	}
	replaced, err := readSetups(f.replaced, setupLine)
	return append(others, replaced...), err
}

// Experiments returns how explain, tune and init were last run on each model.
func (f *File) Experiments() ([]Setup, error) { return readSetups(f.entries, experimentLine) }

// Suites returns the suites that have been recorded.
func (f *File) Suites() ([]Suite, error) { return decodeAll[Suite](f.entries, suiteLine) }

// StoreSetup notes how a model is being run, with the definitions that its variants refer to.
func (f *File) StoreSetup(setup Setup, tools [][]byte) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, t := range tools {
		if err := f.add(toolLine, Ref(t), definition{t}); err != nil {
			return err
		}
	}
	switch {
	case setup.Command != "":
		return f.add(experimentLine, setup.key(), setup)
	case setup.Selects() && f.holdsWholeRun(setup):
		setup.Partial = true
		return f.addOther(setup)
	}
	return f.add(setupLine, setup.key(), setup)
}

// holdsWholeRun reports whether the setup that this one would replace is of all the cases.
func (f *File) holdsWholeRun(setup Setup) bool {
	var earlier Setup
	e := f.byKey[setup.key()]
	return e != nil && e.decode(&earlier) == nil && !earlier.Selects()
}

func (f *File) addOther(setup Setup) error {
	text, err := jsonx.Marshal(setup)
	if err != nil {
		return err
	}
	return f.add(otherSetupLine, stable.Hash(otherSetupLine, string(text)), setup)
}

// keepReplaced gives lines of their own to the setups that were replaced, which sorting would drop.
func (f *File) keepReplaced() error {
	replaced, err := readSetups(f.replaced, setupLine)
	if err != nil {
		return err
	}
	f.replaced = nil
	for _, setup := range replaced {
		if err := f.addOther(setup); err != nil {
			return err
		}
	}
	return nil
}

// StoreSuite adds a suite's cases to those that it was recorded with before.
func (f *File) StoreSuite(suite Suite) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := stable.Hash(suiteLine, suite.Name, suite.File)
	var before Suite
	if e := f.byKey[key]; e != nil {
		if err := e.decode(&before); err != nil {
			return fmt.Errorf("reading the recording: %w", err)
		}
	}
	unrecorded := func(id string) bool { return len(f.byCase[id]) == 0 }
	all := slices.Concat(slices.DeleteFunc(before.Cases, unrecorded), suite.Cases)
	suite.Cases = slices.Compact(slices.Sorted(slices.Values(all)))
	return f.add(suiteLine, key, suite)
}

// Repeats returns the most repeats of a model that the recording holds for any case.
func (f *File) Repeats(model string) (most int) {
	for _, e := range f.entries {
		if e.kind == exchangeLine && e.model == model && e.draw < FirstFreshDraw {
			most = max(most, e.draw+1)
		}
	}
	return most
}
