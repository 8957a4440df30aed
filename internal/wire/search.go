package wire

// Search is one search for tools that the provider ran itself. It is no call.
type Search struct {
	// Query is what the model asked for. At OpenAI that is names of tools or namespaces, with spaces between them.
	Query string
	// Found names the tools that the search loaded, with a namespace's members in its place.
	Found []string
}
