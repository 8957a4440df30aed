package execute

import (
	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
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
	}
}
