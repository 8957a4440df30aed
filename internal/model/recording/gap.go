package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxCandidates bounds the recorded requests that one gap is compared with.
const maxCandidates = 24

// Gap says how a question that the recording lacks differs from the nearest one that it holds.
func (f *File) Gap(q *Question) string {
	f.mutex.RLock()
	candidates := slices.Clone(f.byCase[q.Case])
	f.mutex.RUnlock()
	if len(candidates) == 0 && q.Case == "" {
		return "the recording holds no request that came through the proxy"
	} else if len(candidates) == 0 {
		return "the recording holds nothing for this case"
	}
	distance := func(e *entry) int {
		d := max(e.outline-len(q.Outline), len(q.Outline)-e.outline)
		if e.model != q.Model {
			d += 1 << 40
		}
		if e.draw != q.Draw {
			d += 1 << 30
		}
		return d
	}
	slices.SortStableFunc(candidates, func(a, b *entry) int { return distance(a) - distance(b) })
	switch first := candidates[0]; {
	case first.model != q.Model:
		return fmt.Sprintf("it was recorded with the model %s, not %s", first.model, q.Model)
	case first.draw != q.Draw:
		return fmt.Sprintf("repeat %d was not recorded", q.Draw+1)
	}
	var nearest []string
	for _, e := range candidates[:min(len(candidates), maxCandidates)] {
		if e.model != q.Model || e.draw != q.Draw {
			continue
		}
		x, err := f.whole(e)
		if err != nil {
			continue
		}
		if found := f.differences(x, q); nearest == nil || len(found) < len(nearest) {
			nearest = found
		}
	}
	if len(nearest) == 0 {
		return "the request differs from the recorded one"
	}
	return strings.ReplaceAll(phrase.Some(nearest, 3), ", the ", "; the ")
}

func (f *File) differences(recorded *exchange, q *Question) []string {
	if recorded.API != q.API.Name {
		return []string{fmt.Sprintf("it was recorded on the %s API, not %s", recorded.API, q.API.Name)}
	}
	before, now := gjson.ParseBytes(recorded.Request).Map(), gjson.ParseBytes(q.Outline).Map()
	var keys, found []string
	for _, members := range []map[string]gjson.Result{before, now} {
		for key := range members {
			keys = append(keys, key)
		}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		switch was, is := before[key], now[key]; {
		case was.Raw == is.Raw || key == "stream_options" && before["stream"].Raw != now["stream"].Raw:
		case key == "tools":
			found = append(found, toolDifferences(f.definitions(was), q.Tools)...)
		case key == q.API.ListKey:
			found = append(found, messageDifferences(was.Array(), is.Array())...)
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

func messageDifferences(before, now []gjson.Result) []string {
	var found []string
	system := func(items []gjson.Result) (string, []gjson.Result) {
		if len(items) > 0 && items[0].Get("role").Str == "system" {
			return items[0].Raw, items[1:]
		}
		return "", items
	}
	was, before := system(before)
	is, now := system(now)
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
		found = append(found, fmt.Sprintf("the conversation has %s where the recorded one has %d", phrase.Count(len(now), "message"), len(before)))
	}
	return found
}

func toolDifferences(before, now [][]byte) []string {
	function := func(text []byte) gjson.Result {
		if inner := gjson.GetBytes(text, "function"); inner.IsObject() {
			return inner
		}
		return gjson.ParseBytes(text)
	}
	recorded := map[string]gjson.Result{}
	for _, text := range before {
		recorded[function(text).Get("name").Str] = function(text)
	}
	var found []string
	for _, text := range now {
		is := function(text)
		name := is.Get("name").Str
		was, known := recorded[name]
		delete(recorded, name)
		if !known {
			found = append(found, fmt.Sprintf("the tool `%s` is new", name))
			continue
		}
		for _, part := range [][2]string{{"description", "description"}, {"parameters", "schema"}, {"strict", "strict setting"}} {
			if was.Raw != is.Raw && was.Get(part[0]).Raw != is.Get(part[0]).Raw {
				found = append(found, fmt.Sprintf("the %s of `%s` differs", part[1], name))
			}
		}
	}
	for _, text := range before {
		if name := function(text).Get("name").Str; recorded[name].Exists() {
			found = append(found, fmt.Sprintf("the tool `%s` is no longer offered", name))
		}
	}
	if found == nil {
		return []string{"the tools are in another order"}
	}
	return found
}
