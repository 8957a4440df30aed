package mockmodel

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// offered is a tool as the mock has read it.
type offered struct {
	*tool.Definition
	// weights holds how much each term says about the tool.
	weights map[string]float64
	// size is the length of its JSON.
	size int
}

// What a shared term counts for, by where the tool has it.
const (
	inName        = 0.8
	inDescription = 1.0
	inParameters  = 0.3
	// unspacedBonus makes up for a name, which cannot be in Chinese.
	unspacedBonus = 1.4
	// enough is the least evidence on which a tool is called: more than a word of its name alone.
	enough = 1.0
)

func weigh(d *tool.Definition) map[string]float64 {
	weights := map[string]float64{}
	add := func(text string, weight float64) {
		for _, term := range words.Terms(text) {
			if strings.ContainsFunc(term, words.Unspaced) {
				weights[term] += float64(weight * unspacedBonus)
			} else {
				weights[term] += weight
			}
		}
	}
	add(d.Name, inName)
	add(d.Description, inDescription)
	var parameters strings.Builder
	node := tool.SchemaOf(d).Node
	for _, name := range node.Names() {
		property, _ := node.Property(name)
		description := property.Keyword("description").Str()
		choices := jsonx.NewArray(property.Choices()...).String()
		parameters.WriteString(" " + name + " " + description + " " + choices)
	}
	add(parameters.String(), inParameters)
	return weights
}

func find(tools []*offered, name string) *offered {
	if i := slices.IndexFunc(tools, func(t *offered) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

func (t *offered) call(from clue) wire.Call {
	from.known = t.weights
	return wire.Call{Name: t.Name, Arguments: fill(tool.SchemaOf(t.Definition).Node, from).String()}
}

func (t *offered) takesList() bool {
	node := tool.SchemaOf(t.Definition).Node
	return slices.ContainsFunc(node.Required(), func(name string) bool {
		property, _ := node.Property(name)
		return property.Type() == "array"
	})
}

// ranking holds, for each term of a prompt, the tools that have it.
type ranking struct {
	tools []*offered
	index words.Index
}

func newRanking(tools []*offered, prompt string) *ranking {
	r := &ranking{tools, words.Index{}}
	for _, term := range words.Terms(prompt) {
		for i, t := range tools {
			if t.weights[term] > 0 {
				r.index.Add(term, i, t.weights[term])
			}
		}
	}
	return r
}

// best returns the tool that shares the most with a text, rare terms counting
// for more, and whether that is enough to call it. Ties go to the earlier tool.
func (r *ranking) best(text string) (best *offered, fits bool) {
	scores, evidence, wordCount := r.score(text)
	top := slices.Index(scores, slices.Max(scores))
	return r.tools[top], evidence[top] >= evidenceNeeded(wordCount)
}

// top names the tools that share the most with a text, best first. It leaves out those that share nothing.
func (r *ranking) top(text string, limit int) (names []string) {
	scores, _, _ := r.score(text)
	for len(names) < limit && slices.Max(scores) > 0 {
		best := slices.Index(scores, slices.Max(scores))
		names = append(names, r.tools[best].Name)
		scores[best] = 0
	}
	return names
}

// score returns what each tool shares with a text: as a score, in which rare terms count for more, and as evidence.
func (r *ranking) score(text string) (scores, evidence []float64, wordCount float64) {
	scores = make([]float64, len(r.tools))
	evidence = make([]float64, len(r.tools))
	for _, term := range words.Terms(text) {
		if strings.ContainsFunc(term, words.Unspaced) {
			wordCount += 0.5 // pairs of Chinese characters overlap, so there are two for each word
		} else {
			wordCount++
		}
		r.index.Score(scores, term, r.index.Rarity(term, len(r.tools)))
		r.index.Score(evidence, term, 1)
	}
	return scores, evidence, wordCount
}

// evidenceNeeded grows with a request's length, since one word in common means more in a short one.
func evidenceNeeded(wordCount float64) float64 {
	const (
		shortRequest = 2
		longRequest  = 16
		perWord      = 0.05
	)
	further := min(max(wordCount, shortRequest), longRequest) - shortRequest
	return enough + float64(perWord*further)
}
