package anthropic

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	cacheKey = "cache_control"
	// maxBreakpoints is the most that the API takes in one request.
	maxBreakpoints = 4
)

// markTools returns an encoder that puts a cache breakpoint after the request's tools. It adds none where the
// user has one there, or has used them all.
func markTools(r *wire.Request) func(*tool.Definition) []byte {
	var last *tool.Definition
	var inTools int
	for _, d := range r.Tools {
		sent := tool.Anthropic.Of(d)
		// A deferred tool is not in the prompt, and a breakpoint on one is refused.
		if !gjson.GetBytes(sent, "defer_loading").Bool() {
			last = d
		}
		if hasBreakpoint(sent) {
			inTools++
		}
	}
	later := laterBreakpoints(r)
	if last == nil || hasBreakpoint(tool.Anthropic.Of(last)) || inTools+len(later) >= maxBreakpoints {
		return tool.Anthropic.Of
	}
	mark := `,"cache_control":{"type":"ephemeral"}}`
	// The API refuses a breakpoint that lives shorter than a later one.
	if slices.ContainsFunc(later, func(b gjson.Result) bool { return b.Get("ttl").Str == "1h" }) {
		mark = `,"cache_control":{"type":"ephemeral","ttl":"1h"}}`
	}
	return func(d *tool.Definition) []byte {
		sent := tool.Anthropic.Of(d)
		if d != last {
			return sent
		}
		return slices.Concat(sent[:len(sent)-1], []byte(mark))
	}
}

func hasBreakpoint(sent []byte) bool { return gjson.GetBytes(sent, cacheKey).Exists() }

// laterBreakpoints returns the user's own that follow the tools: in the parameters and the messages.
func laterBreakpoints(r *wire.Request) []gjson.Result {
	found := breakpointsIn(gjson.ParseBytes(r.Params["system"]))
	if automatic := gjson.ParseBytes(r.Params[cacheKey]); automatic.IsObject() {
		found = append(found, automatic)
	}
	for _, item := range r.Items {
		if bytes.Contains(item, []byte(cacheKey)) {
			found = append(found, breakpointsIn(gjson.GetBytes(item, "content"))...)
		}
	}
	return found
}

func breakpointsIn(blocks gjson.Result) []gjson.Result {
	var found []gjson.Result
	for _, block := range blocks.Array() {
		if !block.IsObject() {
			continue
		}
		if own := block.Get(cacheKey); own.IsObject() {
			found = append(found, own)
		}
		found = append(found, breakpointsIn(block.Get("content"))...)
	}
	return found
}
