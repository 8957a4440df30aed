package wire

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// MoveParam gives the first of some parameters that is set the place where the API has it: a name or, after a dot,
// a member of that. What the user has put there wins. It is for a request that is being adapted.
func (r *Request) MoveParam(place string, names ...string) {
	var value json.RawMessage
	for _, name := range names {
		if given := r.Params[name]; value == nil && string(given) != "null" {
			value = given
		}
		delete(r.Params, name)
	}
	name, member, nested := strings.Cut(place, ".")
	object := Object(string(r.Params[name]))
	switch {
	case value == nil:
	case nested && object.Get(member) == nil:
		parsed, _ := jsonx.ParseLoose(value) // parameters have been checked
		r.Params[name] = object.Set(member, parsed).Append(nil)
	case !nested && r.Params[name] == nil:
		r.Params[name] = value
	}
}

var generation = lazy.Regexp(`^-(\d{1,2})(?:[.-](\d{1,2}))?(?:$|[^\d])`)

// IsFrom reports whether a model is of a family, such as gpt or claude-opus, and of a generation or a later one.
func IsFrom(model, family string, major, minor int) bool {
	_, rest, found := strings.Cut(strings.ToLower(model), family)
	numbers := generation().FindStringSubmatch(rest)
	if !found || numbers == nil {
		return false
	}
	itsMajor, _ := strconv.Atoi(numbers[1])
	itsMinor, _ := strconv.Atoi(numbers[2])
	// Azure writes 3.5 as 35.
	const largest = 30
	return itsMajor < largest && (itsMajor > major || itsMajor == major && itsMinor >= minor)
}
