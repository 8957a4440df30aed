package tool

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const deferKey = "defer_loading"

// Deferred returns a copy of d that Responses and Anthropic hide from the model until their search finds it.
// It is the same copy each time. A hosted tool is returned as it is.
func Deferred(d *Definition) *Definition {
	cache := derive(d)
	cache.deferredOnce.Do(func() { cache.deferred = deferredCopy(d) })
	return cache.deferred
}

func deferredCopy(d *Definition) *Definition {
	copied := clone(d)
	copied.anthropic.deferred = true
	switch {
	case IsFunction(d):
		member := []byte(`,"` + deferKey + `":true`)
		copied.extra = slices.Concat(withoutMember(d.extra, deferKey), member)
		copied.anthropic.shared = slices.Concat(withoutMember(d.anthropic.shared, deferKey), member)
		// Anthropic refuses a cache breakpoint on a tool that is not in the prompt.
		copied.anthropic.own = withoutMember(d.anthropic.own, "cache_control")
	case d.foreign.Get("type").Str() == "custom":
		copied.foreign = d.foreign.Clone().Set(deferKey, jsonx.NewBool(true))
	default:
		return d
	}
	return copied
}

// withoutMember takes one out of members that are ready to append.
func withoutMember(ready []byte, key string) []byte {
	if len(ready) == 0 {
		return nil
	}
	object, _ := jsonx.ParseLoose(slices.Concat([]byte("{"), ready[1:], []byte("}")))
	return members(object, object.Without(key).Keys())
}

// Hosted returns one of a provider's own tools, which is sent with this type, and this name unless that is empty.
func Hosted(kind, name string) *Definition {
	whole := jsonx.Pair("type", jsonx.NewString(kind))
	if name != "" {
		whole.Add("name", jsonx.NewString(name))
	}
	d := &Definition{Name: foreignName(whole)}
	d.foreign = whole
	return d
}
