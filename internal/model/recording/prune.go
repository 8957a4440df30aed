package recording

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// Unused describes an exchange that nothing has asked for since the recording was opened.
type Unused struct {
	Model, Case string
	Draw        int
	// Tools names those of its request.
	Tools    []string
	Imported bool
}

// KeepAllBut marks every line as used, except for the stale exchanges and what they alone refer to.
func (f *File) KeepAllBut(stale func(Unused) bool) error {
	f.KeepNotes()
	f.keepRetrieval()
	orphans := map[string]bool{}
	names := map[string]string{}
	for _, e := range f.entries {
		if e.kind != exchangeLine || e.used.Load() {
			continue
		}
		var x exchange
		if err := e.decode(&x); err != nil {
			return err
		}
		if !stale(Unused{x.Model, x.Case, x.Draw, f.toolNames(x.Request, names), x.Imported}) {
			e.used.Store(true)
			continue
		}
		if reply, _ := x.api().Decode(x.Status, x.Body); reply != nil {
			for i := range reply.Calls {
				orphans[stable.Hash(x.ID, strconv.Itoa(i))] = true
			}
		}
	}
	for _, e := range f.entries {
		if e.kind == resultLine && !orphans[e.key] || e.kind == sentLine {
			e.used.Store(true)
		}
	}
	return nil
}

// toolNames returns the names of a request's tools, without marking them as used. known keeps them by their refs.
func (f *File) toolNames(request []byte, known map[string]string) []string {
	var names []string
	for _, ref := range refsIn(request) {
		var line definition
		if e := f.byKey[ref]; known[ref] == "" && e != nil && e.decode(&line) == nil {
			known[ref] = functionIn(line.Definition).Get("name").Str
		}
		names = append(names, known[ref])
	}
	return names
}

// KeepNotes marks as used the lines that say how the recording was made.
func (f *File) KeepNotes() {
	f.keepsHistory = true
	for _, e := range f.entries {
		if isNote(e.kind) || e.kind == otherSetupLine {
			e.used.Store(true)
		}
	}
}

// Prunable returns the number of exchanges that pruning would drop.
func (f *File) Prunable() int {
	for _, e := range f.entries {
		if !e.used.Load() {
			continue
		}
		// An exchange needs those that it continues.
		for parent := f.parent(e); parent != nil && !parent.used.Load(); parent = f.parent(parent) {
			parent.used.Store(true)
		}
	}
	count := 0
	for _, e := range f.entries {
		if e.kind == exchangeLine && !e.used.Load() {
			count++
		}
	}
	return count
}

// markDefinitions marks as used the definitions that used lines refer to.
func (f *File) markDefinitions() error {
	for _, e := range f.entries {
		if !e.used.Load() || e.kind == toolLine || e.kind == resultLine || e.kind == embeddingLine {
			continue
		}
		text, err := e.text()
		if err != nil {
			return err
		}
		f.withTexts(text)
		api := (&exchange{API: gjson.GetBytes(text, "api").Str}).api()
		lists := echoes(api, gjson.GetBytes(text, "body").Str)
		for _, path := range []string{"request.tools", "sent.tools", "variants.#.tools|@flatten"} {
			lists = append(lists, gjson.GetBytes(text, path).Raw)
		}
		for _, list := range lists {
			for _, ref := range gjson.Parse(list).Array() {
				f.find(ref.Str)
			}
		}
	}
	return nil
}
