package conversation

import (
	"bytes"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// replyTokens is a guess at the length of a call or a short answer.
const replyTokens = 50

// Estimator guesses what conversations will use, counting each definition once. Its zero value is ready.
type Estimator struct {
	tools map[*tool.Definition]int
	cases map[*suites.Case]int
}

// Usage estimates a job that takes one request for each step.
func (e *Estimator) Usage(job plan.Job) runfile.Usage {
	c := job.Case.Case
	if e.tools == nil {
		e.tools = map[*tool.Definition]int{}
		e.cases = map[*suites.Case]int{}
	}
	if e.cases[c] == 0 {
		e.cases[c] = tokens.Count(string(bytes.Join(Opening(job).Items, nil)))
	}
	prompt := e.cases[c]
	for _, d := range job.Offer.Tools() {
		if e.tools[d] == 0 {
			e.tools[d] = tokens.Count(string(tool.Bare(d)))
		}
		prompt += e.tools[d]
	}
	var usage runfile.Usage
	for step := range c.Steps {
		usage = usage.Plus(runfile.Usage{Prompt: prompt + step*2*replyTokens, Completion: replyTokens})
	}
	return usage
}
