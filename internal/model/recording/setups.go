package recording

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Experiment is how explain or tune was last run on a model, which its replay takes as defaults.
type Experiment struct {
	Command string         `json:"command"`
	Model   runfile.Model  `json:"model"`
	Writer  *runfile.Model `json:"writer,omitzero"`
	Seed    int64          `json:"seed"`
	Repeat  int            `json:"repeat"`
	Counts  []int          `json:"counts,omitempty"`
	Pick    string         `json:"pick,omitempty"`
	Draw    string         `json:"draw,omitempty"`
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

// HasSetup reports whether the recording notes a setup that this one would replace.
func (f *File) HasSetup(setup Setup) bool { return f.Has(setup.key()) }

// Setups returns how each model was last run.
func (f *File) Setups() ([]Setup, error) { return decodeAll[Setup](f.entries, setupLine) }

// OtherSetups returns the setups that later ones replaced, oldest first, and those of runs of a few cases.
func (f *File) OtherSetups() ([]Setup, error) {
	others, err := decodeAll[Setup](f.entries, otherSetupLine)
	if err != nil {
		return nil, err
	}
	replaced, err := decodeAll[Setup](f.replaced, setupLine)
	return append(others, replaced...), err
}

// Experiments returns how explain and tune were last run on each model.
func (f *File) Experiments() ([]Experiment, error) {
	return decodeAll[Experiment](f.entries, experimentLine)
}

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
	if setup.Partial {
		return f.addOther(setup)
	}
	return f.add(setupLine, setup.key(), setup)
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
	replaced, err := decodeAll[Setup](f.replaced, setupLine)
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

// StoreExperiment notes how explain or tune is being run.
func (f *File) StoreExperiment(experiment Experiment) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(experimentLine, stable.Hash(experimentLine, experiment.Command, experiment.Model.Name), experiment)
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

// Repeats returns how many repeats of a model the recording holds: for any case, and for as many as the first has.
func (f *File) Repeats(model string) (ofAny, ofAll int) {
	cases := map[int]map[string]bool{}
	for _, e := range f.entries {
		if e.kind != exchangeLine || e.model != model || e.draw >= FirstFreshDraw {
			continue
		}
		if cases[e.draw] == nil {
			cases[e.draw] = map[string]bool{}
		}
		cases[e.draw][e.caseID] = true
		ofAny = max(ofAny, e.draw+1)
	}
	for ofAll < ofAny && len(cases[ofAll]) >= len(cases[0]) {
		ofAll++
	}
	return ofAny, ofAll
}
