package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
)

func recallCommand(console execute.Console) *cobra.Command {
	r := execute.Recall{Concurrency: rounds.DefaultConcurrency}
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
			r.Paths = args
			return r.Do(command.Context(), console)
		},
	}
	f := command.Flags()
	f.StringSliceVar(&r.Tops, "top", nil,
		"the `NUMBERS` of tools that a search gives (default the suite's, else 1,5,10)")
	f.StringSliceVar(&r.By, "by", nil, "bm25, embeddings, hybrid or the `NAME` of a --retriever; repeatable")
	f.Float64Var(&r.MinRecall, "min-recall", 0, "fail if recall at the largest top is below this, from 0 to 1")
	retrievalFlags(f, &r.Retrievers)
	f.StringVar(&r.Models.BaseURL, "base-url", "", "the embedder's `URL` (default $OPENAI_BASE_URL, else OpenAI's)")
	f.StringVar(&r.Models.Config, "config", "", "the `FILE` that names retrievers (default the nearest tooltrial.yaml)")
	f.StringArrayVar(&r.Cases, "case", nil, "only the cases whose ids match this `GLOB`; repeatable")
	f.StringSliceVar(&r.Tags, "tag", nil, "only the cases with this `TAG`; repeatable")
	f.StringSliceVar(&r.Distractors, "distractors", nil, "add the tools in these `FILES` to the catalog")
	f.BoolVar(&r.OwnDistractors, "with-distractors", false, "add each suite's own distractors to its catalog")
	mcpFlags(f, &r.MCP)
	f.Var(positive{&r.Concurrency}, "concurrency", "searches in flight")
	f.DurationVar(&r.Timeout, "timeout", asker.DefaultTimeout, "the time allowed for one request")
	f.IntVar(&r.Retries, "retries", asker.DefaultRetries, "further tries after a passing fault")
	f.Var(positive{&r.Limits.MaxCalls}, "max-calls", "stop after this many requests to the embedder")
	f.StringVar(&r.Record, "record", "", "keep embeddings and answers in `FILE`, and embed only what it lacks")
	f.StringArrayVar(&r.Replay, "replay", nil, "take them all from `FILE`, with no connection; repeatable")
	choice(command, &r.Format, "format", "text", "text or json", "text", "json")
	f.BoolVarP(&r.Verbose, "verbose", "v", false, "show every miss in full")
	return command
}
