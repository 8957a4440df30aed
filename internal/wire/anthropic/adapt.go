package anthropic

import (
	"bytes"
	"slices"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

func adapt(r *wire.Request) {
	switch string(r.Params["reasoning_effort"]) {
	case `"none"`:
		r.Params["reasoning_effort"] = []byte(`{"type":"disabled"}`)
		r.MoveParam("thinking", "reasoning_effort")
	case `"minimal"`:
		r.Params["reasoning_effort"] = []byte(`"low"`)
	}
	r.MoveParam("output_config.effort", "reasoning_effort")
	r.MoveParam("max_tokens", "max_completion_tokens", "max_output_tokens")
	if stop := r.Params["stop"]; bytes.HasPrefix(stop, []byte(`"`)) {
		r.Params["stop"] = slices.Concat([]byte("["), stop, []byte("]"))
	}
	r.MoveParam("stop_sequences", "stop")
	if r.Format != nil {
		r.Format = rules.FormatForAnthropic(r.Format)
	}
	if r.Conceded.Has(wire.NoStaleThinking) {
		for i, item := range r.Items[:r.ToolsChangedAt] {
			r.Items[i] = withoutThinking(item)
		}
	}
}
