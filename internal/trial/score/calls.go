package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/suites"
)

// comparison is how the calls stand against one acceptable set.
type comparison struct {
	runfile.Scores
	faults   []runfile.Fault
	expected []string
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

func better(a, b comparison) bool {
	falses := func(c comparison) (n int) {
		for weight, score := range []*bool{c.Parallel, c.Arguments, c.Selection} {
			if score != nil && !*score {
				n += 1 << weight
			}
		}
		return n
	}
	return cmp.Or(len(a.faults)-len(b.faults), falses(a)-falses(b), slices.Compare(a.expected, b.expected),
		slices.CompareFunc(a.faults, b.faults, func(x, y runfile.Fault) int { return strings.Compare(x.Message, y.Message) })) < 0
}

// compareFree judges a step that lists no expected calls.
func (j *judge) compareFree() comparison {
	var c comparison
	known := true
	for _, made := range j.calls {
		known = known && made.tool != nil
		if slices.Contains(j.Forbid, made.Name) {
			c.faults = append(c.faults, forbidden(made))
		}
	}
	if j.AnyCall && len(j.calls) == 0 {
		c.faults = append(c.faults, difference(runfile.MissingCall, "", "", "a call", "none"))
	}
	c.Selection = new(known && len(c.faults) == 0)
	return c
}

func (j *judge) compare(alternative []suites.Expected) comparison {
	wanted := slices.Clone(alternative)
	slices.SortFunc(wanted, func(a, b suites.Expected) int {
		if a.Tool != b.Tool {
			return strings.Compare(a.Tool, b.Tool)
		}
		return strings.Compare(a.String(), b.String())
	})
	c := comparison{Scores: runfile.Scores{Selection: new(true)}}
	for _, expected := range wanted {
		c.expected = append(c.expected, expected.Tool)
	}
	var missing []suites.Expected
	for rest := wanted; len(rest) > 0; {
		name := rest[0].Tool
		same := run(rest, func(e suites.Expected) bool { return e.Tool == name })
		missing = append(missing, j.pair(&c, run(j.calls, func(made call) bool { return made.Name == name }), same)...)
		rest = rest[len(same):]
	}
	allRight := len(c.faults) == 0 && (c.Arguments == nil || *c.Arguments)
	for _, made := range j.calls {
		if slices.Contains(c.expected, made.Name) {
			continue
		}
		*c.Selection, allRight = false, false
		switch {
		case slices.Contains(j.Forbid, made.Name):
			c.faults = append(c.faults, forbidden(made))
		case made.tool == nil: // validation has named it
		case len(missing) > 0:
			c.faults = append(c.faults, runfile.Fault{Kind: runfile.WrongTool, Tool: made.Name, Want: missing[0].Tool, Got: made.Name,
				Message: "want " + missing[0].Tool + ", got " + made.Name})
			missing = missing[1:]
		default:
			c.faults = append(c.faults, extra(made))
		}
	}
	for _, expected := range missing {
		want := phrase.Clip(expected.String(), 300)
		c.faults = append(c.faults, runfile.Fault{Kind: runfile.MissingCall, Tool: expected.Tool, Want: want, Got: "no such call", Message: want + " was not called"})
	}
	c.unfinished = allRight && len(missing) > 0
	if j.Ordered && allRight {
		if fault, found := j.outOfOrder(alternative); found {
			c.faults = slices.Insert(c.faults, 0, fault)
			c.unfinished = false
		}
	}
	if len(wanted) > 1 && !j.parallelOff() {
		c.Parallel = new(allRight && len(missing) == 0 && !slices.ContainsFunc(j.calls, func(made call) bool { return made.reply != j.calls[0].reply }))
	}
	return c
}

// run returns the first unbroken stretch of items that belong.
func run[T any](items []T, belongs func(T) bool) []T {
	start := slices.IndexFunc(items, belongs)
	if start < 0 {
		return nil
	}
	end := start
	for end < len(items) && belongs(items[end]) {
		end++
	}
	return items[start:end]
}

// pair matches one tool's calls with its expectations, and returns those that no call was left for.
func (j *judge) pair(c *comparison, calls []call, wanted []suites.Expected) (missing []suites.Expected) {
	if len(calls) == 0 || len(calls) > len(wanted) {
		*c.Selection = false
	}
	if len(calls) == 0 {
		return wanted
	}
	partners := match.Pair(len(wanted), len(calls), func(w, i int) bool {
		return j.fits(calls[i], wanted[w])
	})
	var spare []call
	for i, made := range calls {
		if !slices.Contains(partners, i) {
			spare = append(spare, made)
		}
	}
	for w, partner := range partners {
		if partner < 0 {
			missing = append(missing, wanted[w])
		}
	}
	c.Arguments = new((c.Arguments == nil || *c.Arguments) && (len(spare) == 0 || len(missing) == 0))
	for _, made := range spare {
		if len(missing) == 0 {
			c.faults = append(c.faults, extra(made))
			continue
		}
		nearest, found := 0, j.mismatches(made, missing[0])
		for i, expected := range missing[1:] {
			if others := j.mismatches(made, expected); len(others) < len(found) {
				nearest, found = i+1, others
			}
		}
		for _, m := range found[:min(len(found), maxViolations)] {
			c.faults = append(c.faults, difference(runfile.WrongArgument, made.Name, m.Path, m.Want, m.Got))
		}
		missing = slices.Delete(missing, nearest, nearest+1)
	}
	return missing
}

// mismatches is empty for arguments that could not be read, which validation has named.
func (j *judge) mismatches(made call, expected suites.Expected) []match.Mismatch {
	if made.arguments == nil {
		return nil
	}
	found, err := expected.Arguments.Match(made.arguments, j.schemaOf(made.tool).Node)
	j.undecided = cmp.Or(j.undecided, err)
	return found
}

func (c call) String() string { return phrase.Clip(c.Name+"("+c.Arguments+")", 300) }

func extra(made call) runfile.Fault {
	return runfile.Fault{Kind: runfile.ExtraCall, Tool: made.Name, Want: "no such call", Got: made.String(), Message: made.String() + " was not expected"}
}

func forbidden(made call) runfile.Fault {
	return runfile.Fault{Kind: runfile.ForbiddenCall, Tool: made.Name, Want: "no such call", Got: made.String(), Message: made.Name + " must not be called"}
}
