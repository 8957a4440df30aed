package retrieval

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Forecast estimates what the embedder would be asked, where each query is sent alone.
// It leaves out what the recording holds. The config must have an embedder.
func Forecast(config Config, tools []*tool.Definition, queries []string) runfile.Forecast {
	model := config.Embedder.recorded()
	f := runfile.Forecast{Model: model.Name, Variant: runfile.BaseVariant, ToolCount: len(tools)}
	seen := map[string]bool{}
	var usage runfile.Usage
	count := func(text string) int {
		if text == "" || seen[text] || config.Recording != nil && config.Recording.HasEmbedding(model, text) {
			return 0
		}
		seen[text] = true
		usage.Prompt += tokens.Count(text)
		return 1
	}
	definitions := 0
	for _, d := range tools {
		definitions += count(embeddedText(d))
	}
	requests := (definitions + batchSize - 1) / batchSize
	for _, query := range queries {
		requests += count(clipped(query))
	}
	f.Add(requests, usage, config.Embedder.Prices)
	return f
}
