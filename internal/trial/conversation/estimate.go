package conversation

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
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

// Usage estimates a job that takes one request for each step, and one more where the model must search first.
func (e *Estimator) Usage(job plan.Job) (requests int, usage runfile.Usage) {
	c := job.Case.Case
	if e.tools == nil {
		e.tools = map[*tool.Definition]int{}
		e.cases = map[*suites.Case]int{}
	}
	if e.cases[c] == 0 {
		e.cases[c] = tokens.Count(c.System)
		for _, message := range c.Messages {
			e.cases[c] += tokens.Count(string(message))
		}
	}
	definitions := e.definitions(job)
	for step := range c.Steps {
		prompt := e.cases[c] + definitions + step*2*replyTokens
		usage = usage.Plus(runfile.Usage{Prompt: prompt, Completion: replyTokens})
	}
	if job.Retrieve == nil || job.Retrieve.Mode != suites.Search {
		return len(c.Steps), usage
	}
	// Every request holds the search's own tool, and all but the first hold its call and result.
	requests = len(c.Steps) + 1
	prompt := e.cases[c] + requests*e.size(offer.SearchTool) + len(c.Steps)*replyTokens
	return requests, usage.Plus(runfile.Usage{Prompt: prompt, Completion: replyTokens})
}

func (e *Estimator) size(d *tool.Definition) int {
	if e.tools[d] == 0 {
		e.tools[d] = tokens.Count(string(tool.Bare(d)))
	}
	return e.tools[d]
}

// definitions takes the tools that a search gives to be of the catalog's mean size.
func (e *Estimator) definitions(job plan.Job) int {
	total := 0
	for _, d := range job.Offered {
		total += e.size(d)
	}
	if job.Retrieve == nil || len(job.Offered) == 0 {
		return total
	}
	return total * min(job.Retrieve.Top+len(job.Retrieve.Always), len(job.Offered)) / len(job.Offered)
}
