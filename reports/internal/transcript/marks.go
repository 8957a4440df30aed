package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// marksOf returns what the faults point at in the calls of one step, by the index of the call.
func marksOf(t *runfile.Trial, step int) map[int][]Span {
	marks := map[int][]Span{}
	for _, fault := range t.Faults {
		if fault.Kind == runfile.MissingCall || fault.Kind == runfile.NotRetrieved || fault.Kind == runfile.NotOffered {
			continue
		}
		if t.Independent {
			step = fault.Step
		}
		for _, index := range blamed(t, step, fault) {
			if span, found := spanOf(t.Calls[index], fault); found {
				marks[index] = append(marks[index], span)
			}
		}
	}
	for index, spans := range marks {
		marks[index] = merged(spans)
	}
	return marks
}

// blamed returns the calls that a fault is about. A fault names only the tool, so among several calls of one tool
// the value that came has to tell.
func blamed(t *runfile.Trial, step int, fault runfile.Fault) []int {
	var candidates []int
	for index, call := range t.Calls {
		inStep := call.Reply < 0 || call.Reply >= len(t.Replies) || t.Replies[call.Reply].Step == step
		if inStep && call.Name == fault.Tool && !call.Ignored {
			candidates = append(candidates, index)
		}
	}
	if len(candidates) < 2 {
		return candidates
	}
	matching := slices.DeleteFunc(candidates, func(index int) bool { return !shows(t.Calls[index], fault) })
	// Of two like calls, the first was wanted.
	if fault.Kind == runfile.ExtraCall && len(matching) > 1 {
		return matching[len(matching)-1:]
	}
	return matching
}

// shows reports whether a call holds what the fault says came.
func shows(call runfile.Call, fault runfile.Fault) bool {
	got, _, wasClipped := strings.Cut(fault.Got, "…")
	switch {
	case fault.Kind == runfile.MalformedJSON:
		return !gjson.Valid(call.Arguments)
	case fault.Path == "":
		return strings.HasPrefix(written(call), got)
	}
	value, _, found := locate(call.Arguments, fault.Path)
	if !found || fault.Kind == runfile.UnknownArgument {
		return found
	}
	compact := value.Get("@ugly").Raw
	if wasClipped {
		return strings.HasPrefix(compact, got)
	}
	sameText := value.Type == gjson.String && gjson.Parse(got).Str == value.Str
	// A remark in brackets may follow the value.
	return sameText || got == compact || strings.HasPrefix(got, compact+" ")
}

// spanOf returns the part of a written call that a fault points at: an argument with its key, or else the name.
func spanOf(call runfile.Call, fault runfile.Fault) (span Span, found bool) {
	offset := len(call.Name) + len("(")
	switch {
	case fault.Kind == runfile.MalformedJSON:
		return Span{offset, offset + len(call.Arguments)}, true
	case fault.Path == "":
		return Span{0, len(call.Name)}, true
	}
	value, start, found := locate(call.Arguments, fault.Path)
	end := min(value.Index+len(value.Raw), len(call.Arguments))
	return Span{offset + start, offset + end}, found && start < end
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// locate follows a JSON Pointer. start is where the value's key begins or, in a list, the value itself.
func locate(text, pointer string) (value gjson.Result, start int, found bool) {
	value = gjson.Parse(text)
	for _, token := range strings.Split(pointer, "/")[1:] {
		value, start, found = child(value, pointerEscapes.Replace(token))
		if !found {
			break
		}
	}
	return value, start, found
}

// child takes the last of a repeated key, as the scoring does.
func child(parent gjson.Result, name string) (value gjson.Result, start int, found bool) {
	position := 0
	for key, item := range parent.ForEach {
		switch {
		case parent.IsObject() && key.Str == name:
			start = key.Index
		case parent.IsArray() && strconv.Itoa(position) == name:
			start = item.Index
		default:
			position++
			continue
		}
		position++
		value = item
		found = true
	}
	return value, start, found
}

// merged sorts spans, and joins those that overlap.
func merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var apart []Span
	for _, span := range spans {
		if last := len(apart) - 1; last >= 0 && span.Start <= apart[last].End {
			apart[last].End = max(apart[last].End, span.End)
		} else {
			apart = append(apart, span)
		}
	}
	return apart
}
