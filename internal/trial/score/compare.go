package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/suites"
)

// comparison is how the calls stand against one acceptable set.
type comparison struct {
	runfile.Scores
	faults   []runfile.Fault
	expected []string
	// missing holds the expectations that no call stands for, rightly or wrongly.
	missing []suites.Expected
	// unfinished means that every call is right, and others are still wanted.
	unfinished bool
}

// bestAlternative returns the set with the fewest faults, and whether more calls could yet complete some set.
func (j *judge) bestAlternative() (best comparison, unfinished bool) {
	if len(j.Expect) == 0 {
		return j.compareFree(), false
	}
	for i, alternative := range j.Expect {
		c := j.compare(alternative)
		unfinished = unfinished || c.unfinished
		if i == 0 || better(c, best) {
			best = c
		}
	}
	return best, unfinished && len(best.faults) > 0
}

// better prefers fewer faults, then better scores. Names and messages break a tie, so that the order in which the
// alternatives are written never does.
func better(a, b comparison) bool {
	byMessage := func(x, y runfile.Fault) int { return strings.Compare(x.Message, y.Message) }
	order := cmp.Or(
		cmp.Compare(len(a.faults), len(b.faults)),
		cmp.Compare(a.penalty(), b.penalty()),
		slices.Compare(a.expected, b.expected),
		slices.CompareFunc(a.faults, b.faults, byMessage),
	)
	return order < 0
}

// penalty weighs the false scores, each above all the lesser ones together.
func (c *comparison) penalty() int {
	penalty := 0
	if isFalse(c.Selection) {
		penalty += 4
	}
	if isFalse(c.Arguments) {
		penalty += 2
	}
	if isFalse(c.Parallel) {
		penalty++
	}
	return penalty
}

func isFalse(score *bool) bool { return score != nil && !*score }

// compareFree judges a step that lists no expected calls.
func (j *judge) compareFree() comparison {
	var c comparison
	known := true
	for _, made := range j.calls {
		known = known && made.tool != nil
		if made.forbidden {
			c.faults = append(c.faults, j.forbiddenCall(made))
		}
	}
	if j.AnyCall && len(j.calls) == 0 {
		c.faults = append(c.faults, difference(runfile.MissingCall, "", "", "a call", "none"))
	}
	c.Selection = new(known && len(c.faults) == 0)
	return c
}

// compare judges the calls against one acceptable set.
func (j *judge) compare(alternative []suites.Expected) comparison {
	c := comparison{Scores: runfile.Scores{Selection: new(true)}}
	for _, wanted := range byTool(alternative) {
		for _, expected := range wanted {
			c.expected = append(c.expected, expected.Tool)
		}
		j.pair(&c, j.callsOf(wanted[0].Tool), wanted)
	}
	allRight := len(c.faults) == 0 && !isFalse(c.Arguments)
	for _, made := range j.calls {
		if made.forbidden || !slices.Contains(c.expected, made.Name) {
			allRight = false
			j.unexpected(&c, made)
		}
	}
	for _, expected := range c.missing {
		c.faults = append(c.faults, missingCall(expected))
	}
	c.unfinished = allRight && len(c.missing) > 0
	if j.Ordered && allRight {
		if fault, found := j.outOfOrder(alternative); found {
			c.faults = slices.Insert(c.faults, 0, fault)
			c.unfinished = false
		}
	}
	if len(alternative) > 1 && !j.parallelOff() {
		c.Parallel = new(allRight && len(c.missing) == 0 && j.inOneReply())
	}
	return c
}

// unexpected notes a call that is forbidden, or of a tool that the set does not hold.
func (j *judge) unexpected(c *comparison, made call) {
	c.Selection = new(false)
	switch {
	case made.forbidden:
		c.faults = append(c.faults, j.forbiddenCall(made))
		isThisCall := func(e suites.Expected) bool { return e.Tool == made.Name && j.fits(made, e) }
		if i := slices.IndexFunc(c.missing, isThisCall); i >= 0 {
			c.missing = slices.Delete(c.missing, i, i+1)
		}
	case made.tool == nil: // validation has named it
	case len(c.missing) > 0:
		c.faults = append(c.faults, wrongTool(made, c.missing[0]))
		c.missing = c.missing[1:]
	default:
		c.faults = append(c.faults, extraCall(made))
	}
}

func (j *judge) inOneReply() bool {
	return !slices.ContainsFunc(j.calls, func(made call) bool { return made.reply != j.calls[0].reply })
}
