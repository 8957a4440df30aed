package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/recall"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
)

func recallCommand(console terminal) *cobra.Command {
	r := &recalling{console: console}
	s := &r.sources
	command := &cobra.Command{
		Use:   "recall SUITE...",
		Short: "Measure how often a search finds the needed tools, with no model",
		Long: `Recall searches each suite's tools with its cases' user messages. A case counts when all the tools that
it expects are among the best. For each miss it shows the rank, what came before, and the words that
the definition lacks.`,
		Example: `  tooltrial recall example:shop --top 1,5,10
  tooltrial recall suite.yaml --by bm25,hybrid --embedder text-embedding-3-small --record vectors.jsonl
  tooltrial recall suite.yaml --by mine --retriever 'mine=python search.py' --min-recall 0.95`,
		Args: atLeast(1, "a suite"),
		RunE: func(command *cobra.Command, args []string) error {
			s.Suites = args
			return r.do(command.Context())
		},
	}
	f := command.Flags()
	f.StringSliceVar(&r.Tops, "top", nil,
		"the `NUMBERS` of tools that a search gives (default the suite's, else 1,5,10)")
	f.StringSliceVar(&r.By, "by", nil, "bm25, embeddings, hybrid or the `NAME` of a --retriever; repeatable")
	f.Float64Var(&r.floor, "min-recall", 0, "fail if recall at the largest top is below this, from 0 to 1")
	retrievalFlags(f, &s.Retrievers)
	f.StringVar(&s.Models.BaseURL, "base-url", "", "the embedder's `URL` (default $OPENAI_BASE_URL, else OpenAI's)")
	f.StringVar(&s.Models.Config, "config", "", "the `FILE` that names retrievers (default the nearest tooltrial.yaml)")
	(&specFlags{Spec: &r.Spec}).selection(f)
	f.StringSliceVar(&s.Distractors, "distractors", nil, "add the tools in these `FILES` to the catalog")
	f.BoolVar(&r.Distractors, "with-distractors", false, "add each suite's own distractors to its catalog")
	mcpFlags(f, &s.MCP)
	f.Var(positive{&s.Concurrency}, "concurrency", fmt.Sprintf("searches in flight (default %d)",
		engine.DefaultConcurrency))
	f.DurationVar(&s.Timeout, "timeout", asker.DefaultTimeout, "the time allowed for one request")
	s.Retries = f.Int("retries", asker.DefaultRetries, "further tries after a passing fault")
	f.Var(positive{&s.MaxCalls}, "max-calls", "stop after this many requests to the embedder")
	f.StringVar(&s.Record, "record", "", "keep embeddings and answers in `FILE`, and embed only what it lacks")
	f.StringArrayVar(&s.Replay, "replay", nil, "take them all from `FILE`, with no connection; repeatable")
	choice(command, (*string)(&r.format), "format", "text", "text or json", "text", "json")
	f.BoolVarP(&r.verbose, "verbose", "v", false, "show every miss in full")
	return command
}

// recalling is the command line of recall.
type recalling struct {
	execute.Recall
	console terminal
	sources execute.Sources
	floor   float64
	format  format
	verbose bool
}

func (r *recalling) do(ctx context.Context) error {
	if !(r.floor >= 0 && r.floor <= 1) {
		return errors.New("--min-recall must be from 0 to 1, as in 0.9")
	}
	if err := r.format.checkPlain(); err != nil {
		return err
	}
	w, err := r.sources.Load(ctx, r.console.Say)
	if err != nil {
		return err
	}
	defer w.Close()
	r.sources.Retrievers.NoOtherModel = true
	r.Distractors = r.Distractors || len(r.sources.Distractors) > 0
	result, err := r.Do(ctx, w, &r.sources, r.console.Say)
	if err != nil {
		return err
	}
	text := func(out io.Writer) error { return result.WriteText(out, r.verbose) }
	return cmp.Or(r.console.printPlain(r.format, result, text), r.judge(result))
}

func (r *recalling) judge(result *recall.Result) error {
	below := result.Below(r.floor)
	for _, rate := range below {
		r.console.Say("FAIL: the recall of %s at top %d is %v, below --min-recall %v", rate.By, rate.Top, rate, r.floor)
	}
	switch {
	case len(result.Errors) > 0:
		if r.format.isJSON() {
			count := phrase.Count(len(result.Errors), "error")
			r.console.Say("incomplete: %s, such as: %s", count, result.Errors[0].Message)
		}
		return incomplete
	case len(below) > 0:
		return gateFailed
	}
	return nil
}
