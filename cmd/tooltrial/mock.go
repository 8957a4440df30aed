package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

func mockCommand(console terminal) *cobra.Command {
	var mock mockServer
	command := &cobra.Command{
		Use:   "mock",
		Short: "Serve the mock model over HTTP",
		Long: `Mock serves Chat Completions and Responses, streamed or not. It is no language
model: it ranks tools by the words they share with the prompt, or follows a script.`,
		Example: `  tooltrial mock --listen 127.0.0.1:8080
  tooltrial mock --script rules.yaml --latency 200ms --rate-limit 0.1`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return mock.do(command.Context(), console) },
	}
	f, faults := command.Flags(), &mock.Faults
	f.StringVar(&mock.Listen, "listen", "127.0.0.1:8080", "the `HOST:PORT` to serve on; port 0 takes a free one")
	f.StringVar(&mock.ScriptFile, "script", "", "answer by the rules in `FILE`")
	f.IntVar(&mock.MaxTools, "max-tools", rules.MaxTools,
		"refuse a Chat Completions request with more tools; 0 for no limit")
	f.Uint64Var(&faults.Seed, "seed", 1, "seeds the injected faults")
	f.DurationVar(&faults.Latency, "latency", 0, "delay every answer")
	f.DurationVar(&faults.Jitter, "jitter", 0, "delay by up to this much more")
	f.Float64Var(&faults.RateLimit, "rate-limit", 0, "the `RATE` of 429s, from 0 to 1")
	f.Float64Var(&faults.ServerError, "server-error", 0, "the `RATE` of 500s")
	f.Float64Var(&faults.Cut, "cut", 0, "the `RATE` of replies that end halfway")
	f.Float64Var(&faults.WrongCall, "wrong-call", 0, "the `RATE` of calls to the wrong tool")
	return command
}
