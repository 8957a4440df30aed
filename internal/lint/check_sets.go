package lint

import (
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// adviceLimit is the number of tools at which OpenAI's guide advises to stop.
const adviceLimit = 20

func manyTools(c *check, file string, tools []*tool.Definition) {
	if len(tools) < adviceLimit {
		return
	}
	tokens := 0
	for _, d := range tools {
		tokens += c.tokens[d]
	}
	c.addToFile(file, "offer fewer at a time; `tooltrial sweep` measures what the number costs",
		"%d tools add about %d tokens to every request", len(tools), tokens)
}

func toolLimits(c *check, file string, tools []*tool.Definition) {
	for name, target := range c.targets {
		for _, excess := range target.Excesses(tools) {
			c.addToFile(file, "offer fewer tools in one request", "%s: %s", name, excess)
		}
	}
}

func strictUnused(c *check, file string, tools []*tool.Definition) {
	loose := 0
	for _, d := range tools {
		if !d.Strict {
			loose++
		}
	}
	if loose > 0 {
		c.addToFile(file, "`tooltrial tools FILE --strict` rewrites the schemas to fit",
			"%d of %s leave strict mode off, so the server does not enforce their schemas",
			loose, phrase.Count(len(tools), "tool"))
	}
}
