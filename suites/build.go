package suites

// Draft is a case written in Go, for [Build].
type Draft struct {
	ID     string   `json:"id,omitempty"`
	Prompt string   `json:"prompt"`
	Tags   []string `json:"tags,omitempty"`
	// Expect maps a tool's name to its arguments, one map for each call, as in a
	// suite file: arguments may hold matchers such as "$contains". Use [Call].
	// An empty list that is not nil expects no call.
	Expect []map[string]any `json:"expect,omitzero"`
	Needs  []string         `json:"needs,omitempty"`
	Forbid []string         `json:"forbid,omitempty"`
}

// Call is an entry of [Draft.Expect]. Nil arguments are left open.
func Call(tool string, arguments map[string]any) map[string]any {
	return map[string]any{tool: arguments}
}

// Build makes a suite in Go, with the checks that a suite file gets. For the
// rest of the format, give [Parse] the suite's text and the tools as options.
func Build(name, system string, tools []*Tool, cases ...Draft) (*Suite, error) {
	root, err := fromGo(struct {
		Name   string  `json:"name"`
		System string  `json:"system"`
		Cases  []Draft `json:"cases"`
	}{name, system, cases})
	if err != nil {
		return nil, err
	}
	return newParser(name, &Options{Tools: tools}).parseKeeping(root, root.Clone)
}
