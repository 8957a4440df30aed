package drafting

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

const (
	// mostTools is the most that OpenAI's API takes in one request.
	mostTools = 128
	// Of a larger catalog, a second opinion gets so many tools that are like its tool, and so many like its prompt.
	alikeTools = 16
)

// catalog is the functions among a suite's tools, indexed by their words.
type catalog struct {
	tools []*tool.Definition
	// holders gives the places of the tools that have a term, and sizes how many terms each tool has.
	holders map[string][]int
	sizes   []int
}

func newCatalog(all []*tool.Definition) *catalog {
	c := &catalog{holders: map[string][]int{}}
	for _, d := range all {
		if !tool.IsFunction(d) {
			continue
		}
		terms := words.Terms(tool.Summary(d))
		for _, term := range terms {
			c.holders[term] = append(c.holders[term], len(c.tools))
		}
		c.tools = append(c.tools, d)
		c.sizes = append(c.sizes, len(terms))
	}
	return c
}

// alike returns the places of the tools that share most with a text, best first. Rare terms count for more.
func (c *catalog) alike(text string, count int) []int {
	scores := make([]float64, len(c.tools))
	for _, term := range words.Terms(text) {
		holders := c.holders[term]
		for _, place := range holders {
			// Square roots are exact on every processor, so that a recording replays on another.
			scores[place] += 1 / math.Sqrt(float64(len(holders)*c.sizes[place]))
		}
	}
	places := make([]int, len(c.tools))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return places[:min(count, len(places))]
}

// rival returns the tool that is most like d, or nil if there is no other.
func (c *catalog) rival(d *tool.Definition) *tool.Definition {
	for _, place := range c.alike(tool.Summary(d), 2) {
		if c.tools[place] != d {
			return c.tools[place]
		}
	}
	return nil
}

// offer returns the tools for a second opinion. They keep the catalog's order, which says nothing of the label.
func (c *catalog) offer(d *tool.Definition, prompt string) []*tool.Definition {
	if len(c.tools) <= mostTools {
		return c.tools
	}
	places := slices.Concat(c.alike(tool.Summary(d), alikeTools), c.alike(prompt, alikeTools))
	places = append(places, slices.Index(c.tools, d))
	slices.Sort(places)
	var offered []*tool.Definition
	for _, place := range slices.Compact(places) {
		offered = append(offered, c.tools[place])
	}
	return offered
}
