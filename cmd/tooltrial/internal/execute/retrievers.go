package execute

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/suites"
)

// retrieverNames returns the retrievers that the suites and the designs ask for.
func retrieverNames(all []*suites.Suite, designs []harness.Design) []string {
	var names []string
	for _, suite := range all {
		if suite.Retrieve != nil {
			names = append(names, suite.Retrieve.By)
		}
	}
	for _, design := range designs {
		if how := design.Design.Retrieval(); how != nil {
			names = append(names, how.By)
		}
	}
	return names
}

// useRetrievers fills in how the options' retrievers are reached.
func useRetrievers(found *settings.Retrieval, into *harness.Options) {
	into.Retrievers = found.Config.Own
	into.RetrieverEnv = found.Config.Environment
	if e := found.Config.Embedder; e != nil {
		into.Embedder = &harness.Model{Name: e.Name, ID: e.ID, BaseURL: e.BaseURL, APIKey: e.APIKey, Headers: e.Headers}
		into.Embedder.Prices = e.Prices
	}
}

// sayUnmeasured names the retrievers that a recording holds, and that a replay by these passes over.
func sayUnmeasured(console Console, file *recording.File, by []string) {
	names := slices.DeleteFunc(file.Retrievers(), func(name string) bool { return slices.Contains(by, name) })
	embedder, _ := file.Embedder("") // a damaged line is reported where it is needed
	if embedder != nil && !slices.ContainsFunc(by, retrieval.UsesEmbedder) {
		names = append(names, retrieval.Embeddings)
	}
	if len(names) > 0 {
		console.Say("warning: the recording also holds %s, which only --by measures", strings.Join(names, ", "))
	}
}
