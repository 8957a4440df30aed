package main

import (
	"github.com/spf13/cobra"
)

func proxyCommand(console terminal) *cobra.Command {
	var server proxyServer
	command := &cobra.Command{
		Use:   "proxy --upstream URL --record FILE",
		Short: "Record an application's traffic with a model, or serve it again",
		Long: `Proxy passes requests and streams unchanged to the one upstream, and records the
answers without any header. Point the application's base URL at it.`,
		Example: `  tooltrial proxy --upstream https://api.openai.com/v1 --record traffic.jsonl
  tooltrial proxy --replay traffic.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return server.do(command.Context(), console) },
	}
	f := command.Flags()
	f.StringVar(&server.Listen, "listen", "127.0.0.1:8081", "the `HOST:PORT` to serve on; port 0 takes a free one")
	f.StringVar(&server.Upstream, "upstream", "", "the base `URL` of the model's server")
	f.StringVar(&server.Record, "record", "", "add the answers to `FILE`")
	f.StringArrayVar(&server.Replay, "replay", nil, "answer from `FILE`, with no upstream; repeatable")
	return command
}
