package execute

import (
	"cmp"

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
	if err := cmp.Or(s.connectWriter(w, say), s.connectJudge(w, say)); err != nil {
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

func (s *Sources) connectWriter(w *workspace.Workspace, say Say) (err error) {
	if s.Writer != "" && (w.App != nil || len(w.Models) > 0 && s.Writer != w.Models[0].Name) {
		w.Writer, err = s.helper(s.Writer, s.use(), say)
	}
	return err
}

func (s *Sources) connectJudge(w *workspace.Workspace, say Say) (err error) {
	if s.JudgeName == "" {
		return nil
	}
	use := s.use()
	if w.Unreachable != nil || len(s.Answers) > 0 && s.DryRun {
		use = settings.Planning
	} else if len(s.Answers) > 0 {
		use = settings.Asking
	}
	w.Judge, err = s.helper(s.JudgeName, use, say)
	return err
}

// helper finds a model that is not under test, and so gets neither --stream nor --param.
func (s *Sources) helper(name string, use settings.Use, say Say) (*workspace.Model, error) {
	flags := settings.Flags{
		Names: []string{name}, BaseURL: s.Models.BaseURL, API: s.Models.API, Config: s.Models.Config,
		Borrowed: true,
	}
	found, err := settings.Resolve(flags, use)
	if err != nil {
		return nil, err
	}
	sayEach(say, found.Notices)
	return &found.Models[0], nil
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
