package gemini

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// arrange takes the system prompt out of a request's items, and joins the results of each turn.
func arrange(items [][]byte) (contents [][]byte, system []*jsonx.Value) {
	var turn []byte
	var results []*jsonx.Value
	closeResults := func() {
		if len(results) > 0 {
			contents = append(contents, content("user", inOrder(results, turn)...))
			results = nil
		}
	}
	for _, item := range items {
		switch {
		case startsWith(item, systemStart):
			system = append(system, partsIn(item)...)
		case startsWith(item, resultStart):
			results = append(results, partsIn(item)...)
		default:
			closeResults()
			contents = append(contents, item)
			turn = item
		}
	}
	closeResults()
	return contents, system
}

// inOrder sorts results as their calls came, since Gemini pairs them by position. A suite may list them otherwise.
// Results whose ids do not tell them apart answer a reply of the model's, and are in order already.
func inOrder(results []*jsonx.Value, turn []byte) []*jsonx.Value {
	calls := callsIn(turn)
	sorted := make([]*jsonx.Value, len(calls))
	for _, result := range results {
		i := indexOfID(calls, result.At("/functionResponse/id").Str())
		if i < 0 || sorted[i] != nil {
			return results
		}
		sorted[i] = result
	}
	return slices.DeleteFunc(sorted, func(result *jsonx.Value) bool { return result == nil })
}
