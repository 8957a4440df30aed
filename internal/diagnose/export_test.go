package diagnose

import "github.com/tooltrial/tooltrial/internal/trial/plan"

// Blame takes one job through the stages of Explain, with no engine.
func Blame(try Try, job plan.Job, budget int) *Explanation {
	q := newInquiry(try, job, budget)
	q.screen()
	q.pursue()
	return q.Explanation
}
