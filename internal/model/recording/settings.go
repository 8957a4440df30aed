package recording

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// Settings returns the distinct sets of values that a model's recorded requests give to the named members.
// It reads every exchange of the model.
func (f *File) Settings(model string, names []string) []map[string]json.RawMessage {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	var sets []map[string]json.RawMessage
	seen := map[string]bool{}
	for _, e := range f.entries {
		if e.kind != exchangeLine || e.model != model {
			continue
		}
		text, _ := e.text() // a line that cannot be read is reported when its answer is wanted
		members := gjson.GetBytes(text, "request").Map()
		set := map[string]json.RawMessage{}
		for _, name := range names {
			if value, found := members[name]; found {
				set[name] = []byte(value.Raw)
			}
		}
		if id := fmt.Sprintf("%q", set); !seen[id] {
			seen[id] = true
			sets = append(sets, set)
		}
	}
	return sets
}
