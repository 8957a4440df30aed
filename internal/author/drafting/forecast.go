package drafting

import (
	"cmp"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Guesses at the tokens in a draft, in its prompt alone, and in a reply to that.
const (
	draftTokens  = 80
	promptTokens = 30
	replyTokens  = 50
)

// Forecast estimates the drafts and the second opinions, where no draft is dropped. The note says what may add to it.
func (j *Job) Forecast(writer *runfile.Model) (forecasts []runfile.Forecast, note string) {
	w := j.begin()
	sizes := map[*tool.Definition]int{}
	for _, d := range w.catalog.tools {
		sizes[d] = tokens.Count(string(tool.Bare(d)))
	}
	drafts := runfile.Forecast{Model: writer.Name, Variant: "drafts", ToolCount: 1}
	opinions := runfile.Forecast{Model: writer.Name, Variant: "second opinions"}
	for _, o := range w.plan(0) {
		count := len(o.wishes)
		form := casesForm(o.Definition, writer, 0)
		brief := tokens.Count(w.query(o, form).Prompt) + tokens.Count(string(tool.Bare(form)))
		drafts.Trials += count
		drafts.Add(1, runfile.Usage{Prompt: brief, Completion: count * draftTokens}, writer.Prices)

		// The rival's words stand in for a prompt that is not written yet.
		offered := w.catalog.offer(o.Definition, tool.Summary(cmp.Or(o.rival, o.Definition)))
		prompt := promptTokens + tokens.Count(w.system)
		for _, d := range offered {
			prompt += sizes[d]
		}
		opinions.Trials += count
		opinions.ToolCount = max(opinions.ToolCount, len(offered))
		opinions.Add(count, runfile.Usage{Prompt: count * prompt, Completion: count * replyTokens}, writer.Prices)
	}
	note = "Answers that a recording already holds are counted here too."
	if j.Count > 0 {
		const format = " Dropped drafts are made up for in up to %d more rounds, of at most a request a missing case."
		note += fmt.Sprintf(format, topUps)
	}
	return []runfile.Forecast{drafts, opinions}, note
}
