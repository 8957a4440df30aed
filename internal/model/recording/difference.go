package recording

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// differences words each way in which a question departs from a recorded request.
func (f *File) differences(recorded *exchange, q *Question) []string {
	if recorded.API != q.API.Name {
		return []string{fmt.Sprintf("it was recorded on the %s API, not %s", recorded.API, q.API.Name)}
	}
	before := gjson.ParseBytes(recorded.Request).Map()
	now := gjson.ParseBytes(q.Outline).Map()
	either := map[string]gjson.Result{}
	maps.Copy(either, before)
	maps.Copy(either, now)
	var found []string
	for _, key := range slices.Sorted(maps.Keys(either)) {
		was, is := before[key], now[key]
		switch {
		case was.Raw == is.Raw:
		case key == "stream_options" && before["stream"].Raw != now["stream"].Raw:
		// It comes and goes with stream, which is named itself.
		case key == "tools":
			found = append(found, toolDifferences(f.definitions(was), q.Tools)...)
		case key == q.API.ListKey:
			found = append(found, messageDifferences(was.Array(), is.Array())...)
		case strings.Contains(is.Raw, withhold.Placeholder):
			// An older recording may hold the real value.
			found = append(found, fmt.Sprintf("the setting `%s` was another", key))
		default:
			found = append(found, fmt.Sprintf("the setting `%s` was %s and is %s", key, shown(was), shown(is)))
		}
	}
	return found
}

func shown(v gjson.Result) string {
	if !v.Exists() {
		return "not set"
	}
	return phrase.Clip(v.Raw, 60)
}

func cutSystem(items []gjson.Result) (system string, rest []gjson.Result) {
	if len(items) > 0 && items[0].Get("role").Str == "system" {
		return items[0].Raw, items[1:]
	}
	return "", items
}

func messageDifferences(before, now []gjson.Result) []string {
	var found []string
	was, before := cutSystem(before)
	is, now := cutSystem(now)
	if was != is {
		found = append(found, "the system prompt differs")
	}
	for i := range min(len(before), len(now)) {
		switch item := now[i]; {
		case before[i].Raw == item.Raw:
		case item.Get("role").Str == "tool" || item.Get("output").Exists():
			found = append(found, "the result of a tool differs")
		case i == 0:
			found = append(found, "the prompt differs")
		default:
			found = append(found, fmt.Sprintf("the message at place %d differs", i+1))
		}
	}
	if len(before) != len(now) {
		length := phrase.Count(len(now), "message")
		found = append(found, fmt.Sprintf("the conversation has %s where the recorded one has %d", length, len(before)))
	}
	return found
}

// toolParts are the members of a definition that a gap names, with their words.
var toolParts = []struct{ member, word string }{
	{"description", "description"},
	{"parameters", "schema"},
	{"strict", "strict setting"},
}

// functionIn returns a definition without its wrapper, if it has one.
func functionIn(text []byte) gjson.Result {
	if inner := gjson.GetBytes(text, "function"); inner.IsObject() {
		return inner
	}
	return gjson.ParseBytes(text)
}

func toolDifferences(before, now [][]byte) []string {
	unmatched := map[string]gjson.Result{}
	for _, text := range before {
		was := functionIn(text)
		unmatched[was.Get("name").Str] = was
	}
	var found []string
	for _, text := range now {
		is := functionIn(text)
		name := is.Get("name").Str
		was, known := unmatched[name]
		delete(unmatched, name)
		if !known {
			found = append(found, fmt.Sprintf("the tool `%s` is new", name))
			continue
		}
		for _, part := range toolParts {
			if was.Raw != is.Raw && was.Get(part.member).Raw != is.Get(part.member).Raw {
				found = append(found, fmt.Sprintf("the %s of `%s` differs", part.word, name))
			}
		}
	}
	for _, text := range before {
		if name := functionIn(text).Get("name").Str; unmatched[name].Exists() {
			found = append(found, fmt.Sprintf("the tool `%s` is no longer offered", name))
		}
	}
	if found == nil {
		return []string{"the tools are in another order"}
	}
	return found
}
