package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/author/importer"
)

func importCommand(console terminal) *cobra.Command {
	var job importer.Job
	var sources execute.Sources
	command := &cobra.Command{
		Use:   "import FILE... --out SUITE",
		Short: "Make a suite, and a recording, from recorded traffic or traces",
		Long: `Import reads tooltrial's recordings, {"request", "response"} JSON Lines, VCR.py,
go-vcr and Ruby VCR cassettes, HAR, LiteLLM's logs, OpenAI's fine-tuning data,
and OpenTelemetry traces as OTLP JSON or console exports.`,
		Example: `  tooltrial import traffic.jsonl --out suite.yaml --record answers.jsonl
  tooltrial import app.har --out suite.yaml --sample 50 --redact 'ID-\d+'
  tooltrial import spans.jsonl logs.jsonl --tools tools.json --out suite.yaml --append`,
		Args: atLeast(1, "a file of traffic"),
		RunE: func(command *cobra.Command, args []string) error {
			job.Files = args
			w, err := sources.Load(command.Context(), console.Say)
			if err != nil {
				return err
			}
			summary, err := execute.Import(command.Context(), w, job)
			if summary != nil {
				console.Say("%s", strings.Join(summary.Lines(), "\n"))
			}
			return err
		},
	}
	f := command.Flags()
	f.StringVar(&job.Out, "out", "", "the `SUITE` to write")
	f.StringVar(&job.Record, "record", "", "also write a recording to `FILE`, which replays the suite")
	f.Var(positive{&job.Sample}, "sample", "keep this many cases, spread over the tools")
	f.StringArrayVar(&job.Redact, "redact", nil, "mask the text that matches `REGEX`, in both files; repeatable")
	f.BoolVar(&job.Force, "force", false, "replace the files if they exist")
	f.BoolVar(&job.Append, "append", false, "add only what the suite lacks, and keep its comments and edits")
	f.StringArrayVar(&sources.ToolFiles, "tools", nil, "take tools from `FILE` where a trace records none; repeatable")
	listingFlags(f, &sources.MCP)
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}
