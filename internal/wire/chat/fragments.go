package chat

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// growingCall is a call whose fragments are still arriving.
type growingCall struct {
	id, name  string
	index     string
	arguments []byte
	// entries are the fragments themselves, which may carry signatures.
	entries []string
	// named is set when the name came again after the arguments were whole, as it does to open another call.
	named bool
	// repeatsName is set once the name has come again in the middle of the arguments.
	repeatsName bool
}

func (c *growingCall) whole() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && wire.ValidJSON(string(c.arguments))
}

func (c *growingCall) empty() bool { return c.name == "" && len(c.arguments) == 0 }

// add appends a fragment to its call. touched holds the calls of earlier entries in the same chunk.
func (s *stream) add(entry gjson.Result, touched []*growingCall) *growingCall {
	fragment := s.CallIn(entry)
	index := entry.Get("index").String()
	c := s.continued(fragment, index)
	if c == nil || slices.Contains(touched, c) && c.isNamedAgainBy(fragment) {
		c = s.open(&growingCall{index: index})
	}
	s.last = c
	c.id = cmp.Or(c.id, fragment.ID)
	c.entries = append(c.entries, entry.Raw)
	s.addName(c, fragment.Name)
	s.addArguments(c, fragment)
	return c
}

func (c *growingCall) isNamedAgainBy(fragment wire.Call) bool {
	return fragment.Name != "" && c.name != "" && (fragment.ID == "" || c.whole())
}

func (s *stream) open(c *growingCall) *growingCall {
	switch {
	case c.index == "":
		s.Note("missing_index")
	case slices.ContainsFunc(s.calls, func(other *growingCall) bool { return other.index == c.index }):
		s.Note("shared_index")
	case len(s.calls) == 0 && c.index != "0":
		s.Note("shifted_index")
	}
	s.calls = append(s.calls, c)
	return c
}

func (s *stream) addName(c *growingCall, name string) {
	switch name {
	case "":
	case c.name:
		s.Note("name_repeated")
		c.named = c.whole()
		c.repeatsName = c.repeatsName || !c.named
	default:
		c.name += name
	}
}

func (s *stream) addArguments(c *growingCall, fragment wire.Call) {
	afterPlaceholder := string(c.arguments) == "{}" && len(c.entries) == 2 && fragment.Name == ""
	switch {
	case fragment.Arguments == string(c.arguments) && c.whole():
		s.Note("arguments_repeated")
	case afterPlaceholder && strings.HasPrefix(fragment.Arguments, "{"):
		s.Note("placeholder_arguments")
		c.arguments = []byte(fragment.Arguments)
	default:
		c.arguments = append(c.arguments, fragment.Arguments...)
	}
}

// continued returns the call that a fragment belongs to, or nil if it opens one.
func (s *stream) continued(fragment wire.Call, index string) *growingCall {
	c := s.candidate(fragment, index)
	switch {
	case c == nil:
		return nil
	case c.hasOtherID(fragment):
		// Some servers give every fragment an id of its own, so a new id alone opens nothing.
		namesAnother := fragment.Name != "" && (c.id != "" || c.whole())
		startsAnother := index == "" && (fragment.Arguments == "" || c.whole())
		if namesAnother || startsAnother {
			return nil
		}
	case c.hasOtherName(fragment):
		return nil
	case c.isReopenedBy(fragment):
		return s.open(&growingCall{id: c.id, index: index, name: c.name})
	}
	return c
}

// candidate returns the call that a fragment's id and index point to, or nil.
// An index is only ever a key: servers leave it out, start it anywhere and reuse it.
func (s *stream) candidate(fragment wire.Call, index string) *growingCall {
	var latest *growingCall
	for _, earlier := range slices.Backward(s.calls) {
		if index != "" && earlier.index != index {
			continue
		}
		if fragment.ID != "" && earlier.id == fragment.ID {
			return earlier
		}
		latest = cmp.Or(latest, earlier)
	}
	if s.last == nil || fragment.ID != "" {
		return latest
	}
	indexCameLate := latest == nil && s.last.index == "" && fragment.Name == ""
	if index == "" || s.last.index == index || indexCameLate {
		return s.last
	}
	return latest
}

func (c *growingCall) hasOtherID(fragment wire.Call) bool {
	return fragment.ID != "" && fragment.ID != c.id && (c.id != "" || len(c.arguments) > 0)
}

// hasOtherName tells another tool's call from the rest of a name that comes in pieces.
func (c *growingCall) hasOtherName(fragment wire.Call) bool {
	if fragment.Name == "" || c.name == "" || fragment.Name == c.name {
		return false
	}
	comesWhole := fragment.ID == "" && strings.HasSuffix(fragment.Arguments, "}") && fragment.Arguments != "{}"
	return len(c.arguments) > 0 || comesWhole
}

// isReopenedBy reports whether only the name, sent again, tells a second call of one tool from the first.
func (c *growingCall) isReopenedBy(fragment wire.Call) bool {
	named := c.named || fragment.Name != "" && fragment.ID == c.id
	if !named || c.repeatsName {
		return false
	}
	lastID := gjson.Get(c.entries[len(c.entries)-1], "id").Str
	sameID := c.id == "" || fragment.ID == c.id || lastID == c.id && c.named
	newArguments := strings.HasPrefix(fragment.Arguments, "{") && fragment.Arguments != string(c.arguments)
	return sameID && newArguments && c.whole()
}
