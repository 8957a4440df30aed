package lint

import (
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// prefixThreshold asks for some likeness of the descriptions only where the prefix is what one of them is about.
func (m meaning) prefixThreshold(other meaning) float64 {
	switch {
	case !m.isPrefixed(other):
		return math.Inf(1)
	case m.hasOwnSubject(other):
		return 0.3
	}
	return 0
}

// threshold is the similarity of descriptions from which two tools of these meanings look alike.
func threshold(a, b meaning) float64 {
	sameName := a.action == b.action && len(a.objects) > 0 && slices.Equal(a.objects, b.objects)
	opposed := a.action != b.action && a.action != "" && b.action != "" && (!a.reads() || !b.reads())
	switch {
	case opposed || a.hasOwnSubject(b) && b.hasOwnSubject(a):
		return math.Inf(1) // listing a thing is not deleting it, however alike the words
	case a.isPrefixed(b) || b.isPrefixed(a):
		return min(a.prefixThreshold(b), b.prefixThreshold(a))
	case sameName && !a.padded && !b.padded:
		return 0
	case sameName:
		return 0.25
	case a.hasOwnSubject(b) || b.hasOwnSubject(a):
		return 0.85
	case a.action == b.action && a.action != "":
		return 0.45
	}
	return 0.6
}

// lookAlikes reports each tool against the earlier one that is most like it.
func lookAlikes(c *check) {
	var texts []string
	var meanings []meaning
	for _, d := range c.tools {
		texts = append(texts, withoutChineseFillers(d.Description))
		meanings = append(meanings, meaningOf(d))
	}
	for i, similarities := range words.ToEarlier(words.Vectors(texts)) {
		d := c.tools[i]
		var twin *tool.Definition
		best := -1.0
		for j, other := range c.tools[:i] {
			similarity := max(similarities[j], meanings[i].chinese.similarity(meanings[j].chinese))
			if similarity <= best || d.Name == other.Name {
				continue
			}
			same := d.Description == other.Description && d.Description != ""
			needed := threshold(meanings[i], meanings[j])
			if onOtherServers(d, other) {
				needed = max(needed, acrossServers)
			}
			if (same || similarity >= needed) && !toldApart(d, other) {
				twin = other
				best = similarity
			}
		}
		if twin != nil {
			c.add(d, "/description", "say in each when to use the other, or merge them",
				"it is hard to tell from %s (%q)", twin.Name, phrase.Clip(twin.Description, 80))
		}
	}
}

// acrossServers is the least likeness at which two servers' tools look alike. Their prefixes tell namesakes apart,
// so the descriptions must be near as well.
const acrossServers = 0.6

func onOtherServers(a, b *tool.Definition) bool {
	first, second := toolname.Server(a.Name), toolname.Server(b.Name)
	return first != second && first != "" && second != ""
}

var identifier = lazy.Regexp(`[\w-]+`)

// toldApart reports whether one description names the other tool, as advice on when to use which does.
func toldApart(a, b *tool.Definition) bool {
	names := func(d, other *tool.Definition) bool {
		mentioned := identifier().FindAllString(d.Description, -1)
		name := other.Name
		// A server knows its own tools without the prefix.
		if toolname.Server(d.Name) == toolname.Server(name) && !slices.Contains(mentioned, name) {
			name = toolname.Bare(name)
		}
		return len(words.Split(name)) > 1 && slices.Contains(mentioned, name)
	}
	return a.Description != b.Description && (names(a, b) || names(b, a))
}
