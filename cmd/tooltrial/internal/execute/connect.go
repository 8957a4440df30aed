package execute

import (
	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

func (s *Sources) use() settings.Use {
	switch {
	case s.Replays() || len(s.Answers) > 0:
		return settings.Stored
	case s.DryRun || s.Batched():
		return settings.Planning
	}
	return settings.Asking
}

// Connect finds the models' addresses and keys, and the retrievers that the suites and the variants ask for.
func (s *Sources) Connect(w *workspace.Workspace, say Say) error {
	connect := s.connectModels
	if w.App != nil {
		connect = s.connectApp
	}
	if err := connect(w, say); err != nil {
		return err
	}
	if err := s.connectWriter(w, say); err != nil {
		return err
	}
	return s.ConnectRetrievers(w, say, retrieverNames(w))
}

func (s *Sources) connectModels(w *workspace.Workspace, say Say) error {
	found, err := settings.Resolve(s.Models, s.use())
	if err != nil && s.MayAskNothing {
		// A change that alters no request needs no key, which a pull request from a fork does not get.
		w.Unreachable = err
		found, err = settings.Resolve(s.Models, settings.Planning)
	}
	if err != nil {
		return err
	}
	w.Models = found.Models
	sayEach(say, found.Notices)
	return nil
}

func (s *Sources) connectWriter(w *workspace.Workspace, say Say) error {
	if s.Writer == "" || w.App == nil && (len(w.Models) == 0 || s.Writer == w.Models[0].Name) {
		return nil
	}
	// Streaming and parameters are part of what is under test, and not meant for the writer.
	flags := settings.Flags{
		Names: []string{s.Writer}, BaseURL: s.Models.BaseURL, API: s.Models.API, Config: s.Models.Config,
		Borrowed: true,
	}
	found, err := settings.Resolve(flags, s.use())
	if err != nil {
		return err
	}
	w.Writer = &found.Models[0]
	sayEach(say, found.Notices)
	return nil
}

// ConnectRetrievers is Connect for a command that asks no model. Only the retrievers that it names need a key.
func (s *Sources) ConnectRetrievers(w *workspace.Workspace, say Say, names []string) error {
	found, err := settings.ResolveRetrieval(s.Retrievers, s.Models, s.use(), names)
	if err != nil {
		return err
	}
	w.Retrievers = found.Config
	w.Files = append(w.Files, found.Files...)
	if w.Replays() {
		say("replaying %s, with no address and no key", phrase.Some(w.Replay, 3))
	}
	sayEach(say, found.Notices)
	return nil
}

func retrieverNames(w *workspace.Workspace) []string {
	var names []string
	for _, suite := range w.Suites {
		if suite.Retrieve != nil {
			names = append(names, suite.Retrieve.By)
		}
	}
	for _, variant := range w.Variants {
		if variant.Design != nil && variant.Design.Retrieval() != nil {
			names = append(names, variant.Design.Retrieval().By)
		}
	}
	return names
}

func sayEach(say Say, lines []string) {
	for _, line := range lines {
		say("%s", line)
	}
}

func warnOfEach(say Say, warnings []string) {
	for _, warning := range warnings {
		say("warning: %s", warning)
	}
}
