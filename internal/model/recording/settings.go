package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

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

// Forget drops an exchange from a recording that is being extended, so that another can be stored under its key.
func (f *File) Forget(key string) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	stale := f.byKey[key]
	if stale == nil {
		return nil
	}
	// The first line under a key stands, so this one must be gone even if the file is never rewritten.
	if _, err := f.file.WriteAt(bytes.Repeat([]byte(" "), stale.length), stale.offset); err != nil {
		return fmt.Errorf("writing the recording: %w", err)
	}
	isStale := func(e *entry) bool { return e == stale }
	delete(f.byKey, key)
	f.entries = slices.DeleteFunc(f.entries, isStale)
	f.byCase[stale.caseID] = slices.DeleteFunc(f.byCase[stale.caseID], isStale)
	return nil
}
