package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/author/importer"
)

func importCommand(console execute.Console) *cobra.Command {
	var job importer.Job
	command := &cobra.Command{
		Use:   "import FILE... --out SUITE",
		Short: "Make a suite, and a recording, from recorded traffic",
		Long: `Import reads tooltrial's recordings, {"request", "response"} JSON Lines, VCR.py,
go-vcr and Ruby VCR cassettes, HAR, LiteLLM's logs, and OpenAI's fine-tuning data.`,
		Example: `  tooltrial import traffic.jsonl --out suite.yaml --record answers.jsonl
  tooltrial import app.har --out suite.yaml --sample 50 --redact '\d{16}'`,
		Args: atLeast(1, "a file of traffic"),
		RunE: func(command *cobra.Command, args []string) error {
			job.Files = args
			summary, err := job.Do(command.Context())
			if summary != nil {
				for _, line := range summary.Lines() {
					console.Say("%s", line)
				}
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
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}
