package drafting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/gemini"
)

const casesSchema = `{"type":"object","properties":{"cases":{"type":"array",` +
	`"items":{"type":"object","properties":{` +
	`"kind":{"type":"string","enum":["direct","look-alike","no-call","parallel"]},` +
	`"prompt":{"type":"string","description":"What a user says."},` +
	`"calls":{"type":"array","description":"The arguments of each right call of the tool.",` +
	`"items":{"type":"object"}}},` +
	`"required":["kind","prompt","calls"]}}},"required":["cases"]}`

// casesForm returns the form for a tool's cases. At first its calls are any objects, which every server takes and
// caches. They have the tool's own schema where drafts have failed, and for Gemini, which fills such an object with {}.
func casesForm(subject *tool.Definition, writer *runfile.Model, round int) *tool.Definition {
	form := jsonx.MustParse(casesSchema)
	isGemini := writer.API == gemini.API.Name || strings.Contains(strings.ToLower(writer.Name+writer.ID), "gemini")
	if own, _ := jsonx.Parse(subject.Parameters); own != nil && (isGemini || round > 0) {
		form.At("/properties/cases/items/properties/calls").Set("items", own.Without("$schema", "$defs", "definitions"))
		form.Add("$defs", own.Get("$defs")).Add("definitions", own.Get("definitions"))
	}
	return &tool.Definition{Name: "write_cases", Description: "Hand in the test cases.", Parameters: form.Append(nil)}
}

const instructions = `Write %s for the tool below, and hand them in with "write_cases". ` +
	`Each is what a real user might say, with the arguments of the right calls of this tool. ` +
	`The user's words must give every value, with ids, paths and dates in full. ` +
	`Add no argument that the user did not ask for. ` +
	`They must not name the tool, nor repeat its description. Give each case other words and other values.
`

var (
	counted = []string{
		"one test case", "two test cases", "three test cases", "four test cases", "five test cases", "six test cases",
	}
	// Requests for one tool go out together and cannot see each other's drafts, so each case gets its own voice.
	// The two lists' lengths share no factor, which makes every pair come up.
	voices = []string{
		"asks plainly", "types just a few words", "gives some background first", "asks a polite question",
		"is in a hurry", "says what the goal is, and not how to get there", "writes casually, as in a chat",
	}
	people = []string{
		"A professional", "A beginner", "A student", "A manager", "A freelancer", "A hobbyist", "A researcher",
		"A shopkeeper", "A traveller", "A parent", "An expert",
	}
)

// repeatsBrief reports whether a prompt is our own description of one, as a weak writer hands it back.
func repeatsBrief(prompt string) bool {
	said := strings.Join(words.Split(prompt), " ")
	describesSpeaker := func(voice string) bool {
		opening := words.Split(voice)
		return strings.Contains(said, "who "+strings.Join(opening[:min(len(opening), 4)], " "))
	}
	return strings.HasPrefix(said, "what a user ") || slices.ContainsFunc(voices, describesSpeaker)
}

// promptsShown is how many of a tool's latest prompts the writer is told not to repeat.
const promptsShown = 12

func (w *work) query(o *order, form *tool.Definition) engine.Query {
	var brief strings.Builder
	fmt.Fprintf(&brief, instructions, counted[len(o.wishes)-1])
	for _, next := range o.wishes {
		fmt.Fprintf(&brief, "- %s: %s%s %s who %s.\n", next.kind, o.describe(next.kind), describeGaps(next.gaps),
			people[(next.number-1)%len(people)], voices[(next.number-1)%len(voices)])
	}
	if w.system != "" {
		fmt.Fprintf(&brief, "\nThe assistant has been told: %q\n", phrase.Clip(w.system, 2000))
	}
	if len(o.prompts) > 0 {
		brief.WriteString("\nThese are taken, so write others:\n")
	}
	for _, prompt := range o.prompts[max(len(o.prompts)-promptsShown, 0):] {
		fmt.Fprintf(&brief, "%q\n", phrase.Clip(prompt, 200))
	}
	fmt.Fprintf(&brief, "\nThe tool:\n%s", tool.Bare(o.Definition))
	return engine.Form(fmt.Sprintf("%s/%d", o.Name, o.number), brief.String(), form)
}

func (o *order) describe(k kind) string {
	switch k {
	case lookAlike:
		rival := "another tool"
		if o.rival != nil {
			rival = fmt.Sprintf("the tool %s (%q)", o.rival.Name, phrase.Clip(o.rival.Description, 300))
		}
		return "a request for this tool that sounds as if it were for " + rival + ", with one call."
	case noCall:
		return "a remark on the same subject that needs no tool, with no call."
	case parallel:
		return "a request that needs this tool twice, with two calls."
	}
	return "a plain request, with one call."
}

func describeGaps(gaps []gap) string {
	if len(gaps) == 0 {
		return ""
	}
	var parts []string
	for _, g := range gaps {
		if g.value == nil {
			parts = append(parts, "`"+g.parameter+"`")
		} else {
			parts = append(parts, "`"+g.parameter+"` = "+g.value.String())
		}
	}
	return " It sets " + strings.Join(parts, ", ") + "."
}
