package anthropic

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// usage is Anthropic's counts, whose input leaves out what the cache read and wrote.
type usage struct{ input, cacheRead, cacheWritten, output, thinking int }

// read replaces the counts that are given: those of a stream are running totals.
func (u *usage) read(counts gjson.Result) {
	take := func(into *int, path string) {
		if count := counts.Get(path); count.Type == gjson.Number {
			*into = wire.Count(count)
		}
	}
	before := *u
	take(&u.input, "input_tokens")
	take(&u.cacheRead, "cache_read_input_tokens")
	take(&u.cacheWritten, "cache_creation_input_tokens")
	take(&u.output, "output_tokens")
	take(&u.thinking, "output_tokens_details.thinking_tokens")
	if u.total().Prompt == 0 {
		// No prompt is empty, so these zeros stand for counts that are not repeated.
		u.input = before.input
		u.cacheRead = before.cacheRead
		u.cacheWritten = before.cacheWritten
	}
}

func (u *usage) total() wire.Usage {
	return wire.Usage{
		Prompt: u.input + u.cacheRead + u.cacheWritten, Cached: u.cacheRead, CacheWritten: u.cacheWritten,
		Completion: u.output, Reasoning: u.thinking,
	}
}

func writeUsage(u wire.Usage) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,`+
		`"output_tokens":%d,"output_tokens_details":{"thinking_tokens":%d}}`,
		max(u.Prompt-u.Cached-u.CacheWritten, 0), u.CacheWritten, u.Cached, u.Completion, u.Reasoning)
}
