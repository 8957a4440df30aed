package retrieval

import "sync"

// failuresInARow is how many show that a server is down, which the remaining searches need not each wait to learn.
const failuresInARow = 5

// patience counts the failures since the last answer.
type patience struct {
	mutex sync.Mutex
	count int
	last  *Failure
}

// note counts a failure, or an answer for nil.
func (p *patience) note(failure *Failure) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.last = failure
	p.count++
	if failure == nil {
		p.count = 0
	}
}

// exhausted returns the last failure once asking is of no more use, and else nil.
func (p *patience) exhausted() *Failure {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.count < failuresInARow {
		return nil
	}
	return p.last
}
