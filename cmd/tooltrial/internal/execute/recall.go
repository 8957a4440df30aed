package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/recall"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

// Recall measures searches.
type Recall struct {
	runfile.Spec
	// By names the retrievers, and Tops holds the numbers of tools that a search gives, as they were typed.
	By, Tops []string
	// Distractors adds each suite's distractors to its catalog.
	Distractors bool
}

// Do measures with the retrievers that it connects the workspace to.
func (r Recall) Do(ctx context.Context, w *workspace.Workspace, s *Sources, say Say) (result *recall.Result, _ error) {
	cases, err := plan.Select(w.Suites, r.Spec)
	if err != nil {
		return nil, err
	}
	options, err := r.options(w.Suites, s.Retrievers)
	if err != nil {
		return nil, err
	}
	if err := s.ConnectRetrievers(w, say, options.By); err != nil {
		return nil, err
	}
	if err := cmp.Or(w.Check(), output.Guard([]string{w.Record}, w.Files)); err != nil {
		return nil, err
	}
	if w.Replays() && len(r.By) == 0 {
		sayUnmeasured(w, say, options.By)
	}
	err = w.Run(ctx, workspace.Asking{}, func(e *engine.Engine) (err error) {
		result, err = recall.Measure(ctx, e, cases, options)
		if use := e.Retrievers.Embedding(); use != nil {
			say("%s.", use)
		}
		return err
	})
	_, finishing := w.Finish(false)
	if ctx.Err() != nil {
		return nil, stopped(fmt.Errorf("stopped before every case was searched for: %w", context.Cause(ctx)))
	}
	if _, limited := errors.AsType[client.LimitError](err); limited {
		return nil, stopped(err)
	}
	return result, errors.Join(err, finishing)
}

// sayUnmeasured names the retrievers that a recording holds, and that a replay by these passes over.
func sayUnmeasured(w *workspace.Workspace, say Say, by []string) {
	file, err := w.Recording()
	if err != nil {
		return // it is reported where it is needed, as is a damaged line
	}
	names := slices.DeleteFunc(file.Retrievers(), func(name string) bool { return slices.Contains(by, name) })
	embedder, _ := file.Embedder("")
	if embedder != nil && !slices.ContainsFunc(by, retrieval.UsesEmbedder) {
		names = append(names, retrieval.Embeddings)
	}
	if len(names) > 0 {
		say("warning: the recording also holds %s, which only --by measures", strings.Join(names, ", "))
	}
}

func (r Recall) options(all []*suites.Suite, flags settings.RetrievalFlags) (recall.Options, error) {
	options := recall.Options{Distractors: r.Distractors}
	for _, text := range r.Tops {
		top, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || top < 1 {
			return options, fmt.Errorf("--top: %q is not a whole number from 1", text)
		}
		options.Tops = append(options.Tops, top)
	}
	if len(options.Tops) == 0 {
		options.Tops = defaultTops(all)
	}
	names := r.By
	if len(names) == 0 {
		names = defaultRetrievers(all, flags)
	}
	for _, name := range names {
		if name := strings.TrimSpace(name); name != "" && !slices.Contains(options.By, name) {
			options.By = append(options.By, name)
		}
	}
	if len(options.By) == 0 {
		return options, errors.New("--by names no retriever")
	}
	return options, nil
}

// defaultTops ends at the smallest top that a suite retrieves, so that the gate is no kinder than a run.
func defaultTops(all []*suites.Suite) []int {
	usual := []int{1, 5, 10}
	var own []int
	for _, suite := range all {
		if suite.Retrieve != nil {
			own = append(own, suite.Retrieve.Top)
		}
	}
	if len(own) == 0 {
		return usual
	}
	last := slices.Min(own)
	return append(slices.DeleteFunc(usual, func(top int) bool { return top >= last }), last)
}

// defaultRetrievers includes those that flags describe, which would else be passed over in silence.
func defaultRetrievers(all []*suites.Suite, flags settings.RetrievalFlags) []string {
	var names []string
	for _, suite := range all {
		if suite.Retrieve == nil {
			names = append(names, retrieval.BM25)
		} else {
			names = append(names, suite.Retrieve.By)
		}
	}
	if flags.Embedder != "" && !slices.ContainsFunc(names, retrieval.UsesEmbedder) {
		names = append(names, retrieval.Embeddings)
	}
	for _, pair := range flags.Retrievers {
		name, _, _ := strings.Cut(pair, "=")
		names = append(names, name)
	}
	return names
}
