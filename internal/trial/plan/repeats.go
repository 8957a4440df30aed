package plan

import "iter"

// JobsOfRepeat yields the trials of one repeat, which may lie past the plan's own, in the order of Jobs.
func (p *Plan) JobsOfRepeat(repeat int) iter.Seq[Job] {
	one := *p
	one.firstRepeat = repeat
	one.Repeat = repeat + 1
	return one.Jobs()
}

// JobsOfCase yields one repeat's trials of the selected case with this index.
func (p *Plan) JobsOfCase(index, repeat int) iter.Seq[Job] {
	return func(yield func(Job) bool) { p.yieldCase(p.Selected[index], repeat, yield) }
}
