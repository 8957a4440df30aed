package conversation

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// CacheEstimator guesses what a prompt cache serves of a run's jobs, which it must be given in their order.
// It takes each model's cache to hold the last prompt.
type CacheEstimator struct {
	estimator *Estimator
	// last holds each model's latest job, by its name, and systems the size of each system prompt.
	last    map[string]plan.Job
	systems map[string]int
	// Unsure is set once a beginning has had a size that only some of its provider's models cache.
	Unsure bool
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
	request := asker.NewRequest(job.Model)
	rule := request.API.Cache(request.Model)
	tools := c.estimator.definitions(job)
	common := c.commonTools(last, job)
	sameList := common == tools && len(last.Offered) == len(job.Offered)
	laterSteps := len(job.Steps) - 1

	if rule.Marked && !rule.ThroughSystem {
		if job.SharesList() && !sameList {
			usage.CacheWritten = c.served(rule, tools)
		}
		if job.SharesList() {
			usage.Cached = len(job.Steps)*c.served(rule, tools) - usage.CacheWritten
		}
		return usage
	}
	system := c.system(job.System)
	usage.Cached = laterSteps * c.served(rule, system+tools)
	isMarked := job.SharesList() && sameList && system > 0
	if last.Case != nil && last.System == job.System && (isMarked || !rule.Marked) {
		usage.Cached += c.served(rule, system+common)
	}
	// Such a provider writes, unasked, all that it does not read.
	isLong := usage.Prompt/len(job.Steps) >= leastWritten
	if prices := job.Model.Prices; prices != nil && prices.CacheWrite > 0 && isLong {
		usage.CacheWritten = usage.Prompt - usage.Cached
	}
	return usage
}

// served returns how much of a beginning of this size the cache holds.
func (c *CacheEstimator) served(rule wire.CacheRule, size int) int {
	if size < rule.Never {
		return 0
	}
	c.Unsure = c.Unsure || size < rule.Always
	return size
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

// leastWritten is the size in tokens from which a prompt is cached unasked.
const leastWritten = 1024
