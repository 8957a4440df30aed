package main

import (
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
)

func retrievalFlags(f *pflag.FlagSet, r *settings.RetrievalFlags) {
	f.StringVar(&r.Embedder, "embedder", "", "the `MODEL` that makes embeddings (default tooltrial.yaml's embedder)")
	f.StringArrayVar(&r.Retrievers, "retriever", nil, "a search of your own, as `NAME=URL|COMMAND`; repeatable")
}
