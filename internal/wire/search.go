package wire

import "github.com/tidwall/gjson"

// Search is one search for tools that the provider ran itself. It is no call.
type Search struct {
	// Query is what the model asked for. At OpenAI that is names of tools or namespaces, with spaces between them.
	Query string
	// Found names the tools that the search loaded, with a namespace's members in its place.
	Found []string
}

// ToolSearch is what a request says about deferred tools.
type ToolSearch struct {
	// Tool names the search that the provider is to run, if the request offers one.
	Tool string
	// ByClient names the search that the client is to run, where the API has a tool for that.
	ByClient string
	// Added holds the JSON of each tool or namespace that stands in the conversation, and not among the tools.
	Added []string
	// Loaded names the deferred tools that the conversation has shown to the model so far.
	Loaded []string
	// WithoutNamespace names a loaded tool whose call has come back without the namespace that it was made in.
	WithoutNamespace string
}

// changed returns the search with its texts passed through change.
func (s Search) changed(change func(string) string) Search {
	result := Search{Query: change(s.Query)}
	for _, name := range s.Found {
		result.Found = append(result.Found, change(name))
	}
	return result
}

// Members returns the tools in a namespace, or else the tool itself.
func Members(listed gjson.Result) []gjson.Result {
	if listed.Get("type").Str == "namespace" {
		return listed.Get("tools").Array()
	}
	return []gjson.Result{listed}
}
