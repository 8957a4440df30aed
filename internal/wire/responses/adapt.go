package responses

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

// flatParams are names of Chat Completions that this API refuses.
var flatParams = []string{"reasoning_effort", "verbosity", "max_tokens", "max_completion_tokens"}

func adapt(r *wire.Request) {
	r.MoveParam("reasoning.effort", "reasoning_effort")
	r.MoveParam("text.verbosity", "verbosity")
	r.MoveParam("max_output_tokens", "max_completion_tokens", "max_tokens")
	// The provider would keep the user's prompts for a month, and no request of ours refers to that copy.
	if r.Params["store"] == nil && !r.Conceded.Has(wire.NoStore) {
		r.Params["store"] = []byte("false")
	}
	if r.CacheTools {
		markSystem(r.Items)
	}
}

const cacheMark = "prompt_cache_breakpoint"

// markSystem puts a cache breakpoint at the end of the opening system messages, which follow the tools in the prompt.
func markSystem(items [][]byte) {
	last := -1
	for last+1 < len(items) && slices.Contains([]string{"system", "developer"},
		gjson.GetBytes(items[last+1], "role").Str) {
		last++
	}
	if last < 0 {
		return
	}
	message := wire.Object(string(items[last]))
	blocks := message.Get("content")
	if blocks.Is(jsonx.String) {
		blocks = jsonx.NewArray(typed("input_text").Add("text", blocks))
	}
	if len(blocks.List()) > 0 {
		blocks.Items[len(blocks.Items)-1].Set(cacheMark, jsonx.Pair("mode", jsonx.NewString("explicit")))
		items[last] = message.Set("content", blocks).Append(nil)
	}
}

func cacheRule(model string) wire.CacheRule {
	marked := openai.NeedsCacheMark(model)
	return wire.CacheRule{Marked: marked, ThroughSystem: marked, Never: openai.LeastCached, Always: openai.LeastCached}
}
