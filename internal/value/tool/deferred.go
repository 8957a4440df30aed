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
	detailsOf(copied).anthropic.deferred = true
	switch {
	case IsFunction(d):
		member := []byte(`,"` + deferKey + `":true`)
		detailsOf(copied).extra = slices.Concat(withoutMember(detailsOf(d).extra, deferKey), member)
		detailsOf(copied).anthropic.shared = slices.Concat(withoutMember(detailsOf(d).anthropic.shared, deferKey),
			member)
		// Anthropic refuses a cache breakpoint on a tool that is not in the prompt.
		detailsOf(copied).anthropic.own = withoutMember(detailsOf(d).anthropic.own, "cache_control")
	case detailsOf(d).foreign.Get("type").Str() == "custom":
		detailsOf(copied).foreign = detailsOf(d).foreign.Clone().Set(deferKey, jsonx.NewBool(true))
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
	detailsOf(d).foreign = whole
	return d
}
