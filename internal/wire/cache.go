package wire

// CacheRule says what a provider's prompt cache serves.
type CacheRule struct {
	// Marked is set where only a beginning that a request marks is served to another, and only as a whole.
	Marked bool
	// ThroughSystem is set where the mark stands on the system prompt, and so needs one.
	ThroughSystem bool
	// No beginning of under Never tokens is cached, and each from Always on. Between them, it depends on the model.
	Never, Always int
}
