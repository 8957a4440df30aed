package conversation

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// CacheEstimator guesses what a prompt cache serves of a run's jobs, which it must be given in their order.
// It takes each model's cache to hold the last prompt, however short that is.
type CacheEstimator struct {
	estimator *Estimator
	// last holds each model's latest job, by its name, and systems the size of each system prompt.
	last    map[string]plan.Job
	systems map[string]int
}

// Cache returns an estimator whose caches are empty.
func (e *Estimator) Cache() *CacheEstimator {
	return &CacheEstimator{estimator: e, last: map[string]plan.Job{}, systems: map[string]int{}}
}

// Usage is as [Estimator.Usage], with the parts of the prompts that are read from the cache and written to it.
func (c *CacheEstimator) Usage(job plan.Job) runfile.Usage {
	_, usage := c.estimator.Usage(job)
	if job.Retrieve != nil {
		return usage // what a search will find is not known
	}
	last := c.last[job.Model.Name]
	c.last[job.Model.Name] = job
	whole := c.estimator.definitions(job)
	common := c.commonTools(last, job)
	laterSteps := len(job.Steps) - 1

	if asker.NewRequest(job.Model).API.MarkTools != nil {
		// Such an API caches only a marked list, and only as a whole.
		if !job.SharesList() {
			return usage
		}
		if common < whole || len(last.Offered) != len(job.Offered) {
			usage.CacheWritten = whole
		}
		usage.Cached = len(job.Steps)*whole - usage.CacheWritten
		return usage
	}
	system := c.system(job.System)
	usage.Cached = laterSteps * (system + whole)
	if last.Case != nil && last.System == job.System {
		usage.Cached += system + common
	}
	// A provider that caches unasked, and has a price for writing, writes all that it does not read.
	if prices := job.Model.Prices; prices != nil && prices.CacheWrite > 0 {
		usage.CacheWritten = usage.Prompt - usage.Cached
	}
	return usage
}

// commonTools returns the size of the definitions with which both lists begin.
func (c *CacheEstimator) commonTools(a, b plan.Job) int {
	size := 0
	for i := range min(len(a.Offered), len(b.Offered)) {
		if a.Offered[i] != b.Offered[i] {
			break
		}
		size += c.estimator.size(a.Offered[i])
	}
	return size
}

func (c *CacheEstimator) system(text string) int {
	if _, known := c.systems[text]; !known {
		c.systems[text] = tokens.Count(text)
	}
	return c.systems[text]
}
