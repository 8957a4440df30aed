package page

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxHistory is how many of a case's own messages are shown.
const maxHistory = 20

// dataCase gives its texts by their indexes.
type dataCase struct {
	Name     string     `json:"name"`
	Suite    string     `json:"suite"`
	Place    string     `json:"place,omitempty"`
	Tags     []string   `json:"tags,omitempty"`
	Prompt   int        `json:"prompt"`
	Opening  []message  `json:"opening,omitempty"`
	Steps    []dataStep `json:"steps,omitempty"`
	NoCall   bool       `json:"noCall,omitempty"`
	OffCurve bool       `json:"offCurve,omitempty"`
	// StepsByVariant is a list rather than an object, as a variant may have the name of an object's own member.
	StepsByVariant []variantSteps `json:"stepsByVariant,omitempty"`
	// Twin is the baseline's case that this one pairs with.
	Twin *int `json:"twin,omitempty"`
}

type message struct {
	Role string `json:"role"`
	Text int    `json:"text"`
}

type dataStep struct {
	User int `json:"user,omitempty"`
	Want int `json:"want"`
}

type variantSteps struct {
	Variant string     `json:"variant"`
	Steps   []dataStep `json:"steps"`
}

func (b *builder) addCases() {
	for _, s := range b.sides {
		s.cases = map[*runfile.Case]int{}
		for _, c := range s.summary.Cases {
			s.cases[c] = len(b.Cases)
			b.Cases = append(b.Cases, b.caseOf(s, c))
		}
	}
	if b.Baseline == nil {
		return
	}
	for c, twin := range b.Summary.Gate.Baseline.Twins {
		if at, known := b.sides[1].cases[twin]; known {
			b.Cases[b.sides[0].cases[c]].Twin = &at
		}
	}
}

func (b *builder) caseOf(s *side, c *runfile.Case) dataCase {
	each := dataCase{
		Name:     s.summary.Run.Label(c),
		Suite:    c.Suite,
		Place:    fileAndLine(c.File, c.Line),
		Tags:     c.Tags,
		Prompt:   b.texts.add(c.Prompt),
		Opening:  b.opening(c),
		Steps:    b.steps(c.Steps),
		NoCall:   c.NoCall,
		OffCurve: c.OffCurve,
	}
	for _, variant := range s.summary.Header.Variants {
		if steps, changed := c.StepsByVariant[variant]; changed {
			each.StepsByVariant = append(each.StepsByVariant, variantSteps{variant, b.steps(steps)})
		}
	}
	return each
}

func fileAndLine(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (b *builder) steps(steps []runfile.Step) []dataStep {
	var converted []dataStep
	for _, step := range steps {
		converted = append(converted, dataStep{User: b.texts.add(step.User), Want: b.texts.add(step.Want)})
	}
	return converted
}

// opening returns the messages that the case itself gives, or nil where the prompt is all.
func (b *builder) opening(c *runfile.Case) []message {
	var messages []message
	add := func(role, text string) {
		if text != "" {
			messages = append(messages, message{role, b.texts.add(text)})
		}
	}
	add("system", c.System)
	if len(c.History) == 0 && c.System != "" {
		add("user", c.Prompt)
	}
	skipped := max(0, len(c.History)-maxHistory)
	if skipped > 0 {
		add("note", "Left out here: "+phrase.Count(skipped, "earlier message")+".")
	}
	for _, raw := range c.History[skipped:] {
		each := gjson.ParseBytes(raw)
		add(each.Get("role").Str, contentText(each.Get("content")))
		for _, call := range each.Get("tool_calls.#.function").Array() {
			add("assistant", call.Get("name").Str+"("+call.Get("arguments").String()+")")
		}
	}
	return messages
}

// contentText names the parts of a message that are no text, such as images, by their type.
func contentText(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var parts []string
	for _, part := range content.Array() {
		parts = append(parts, cmp.Or(part.Get("text").Str, "["+part.Get("type").Str+"]"))
	}
	return strings.Join(parts, "\n")
}
