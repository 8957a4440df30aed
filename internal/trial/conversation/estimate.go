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
	cases map[*suites.Case][]int
}

// Usage estimates a job that takes one request for each step, and one more where the model must search first.
func (e *Estimator) Usage(job plan.Job) (requests int, usage runfile.Usage) {
	c := job.Case.Case
	if e.tools == nil {
		e.tools = map[*tool.Definition]int{}
		e.cases = map[*suites.Case][]int{}
	}
	if e.cases[c] == nil {
		e.cases[c] = histories(c)
	}
	definitions := e.definitions(job)
	for _, history := range e.cases[c] {
		usage = usage.Plus(runfile.Usage{Prompt: history + definitions, Completion: replyTokens})
	}
	if job.Retrieve == nil || job.Retrieve.Mode != suites.Search {
		return len(c.Steps), usage
	}
	// Every request holds the search's own tool, and all but the first hold its call and result.
	requests = len(c.Steps) + 1
	prompt := e.cases[c][0] + requests*e.size(offer.SearchTool) + len(c.Steps)*replyTokens
	return requests, usage.Plus(runfile.Usage{Prompt: prompt, Completion: replyTokens})
}

// histories returns the size of the conversation before each step.
func histories(c *suites.Case) []int {
	size := tokens.Count(c.System)
	for _, message := range c.Messages {
		size += tokens.Count(string(message))
	}
	var sizes []int
	for _, step := range c.Steps {
		size += tokens.Count(step.User)
		sizes = append(sizes, size)
		if step.Logged == nil {
			size += 2 * replyTokens
			continue
		}
		size += tokens.Count(step.Logged.Text)
		for _, call := range step.Logged.Calls {
			result, _ := loggedResult(c, step, call)
			size += tokens.Count(call.Tool + call.Arguments + result)
		}
	}
	return sizes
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
