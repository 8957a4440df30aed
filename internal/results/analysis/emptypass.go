package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// This file finds the passes that prove nothing, or less than they seem to.

// hasFloor reports whether any floor could have failed.
func (g *gate) hasFloor() bool {
	return slices.ContainsFunc(g.Floors, func(f CheckedFloor) bool { return f.Floor > 0 })
}

// emptyGates words the gates that hold only because they had nothing to lose.
func (g *gate) emptyGates(books *ledger) []string {
	compares := books.count(ByBaseline) > 0
	var reasons []string
	for _, a := range g.run.orderedArms() {
		if compares && a.passRate() == 0 {
			reasons = append(reasons, fmt.Sprintf("%s passes no trial, and nor does the base side, "+
				"so the gate could not see a loss; mend the cases or the definitions first", a.Arm))
		}
	}
	isReal := func(a *arm) bool { return !a.mock }
	if (compares || g.hasFloor()) && g.onlyPlaceholders() && slices.ContainsFunc(g.run.orderedArms(), isReal) {
		reasons = append(reasons, "the gate has only placeholder cases; "+
			"put a user's words in their prompts and remove the tag, "+
			"or draft cases with `tooltrial init --append --model`")
	}
	return reasons
}

func isPlaceholder(c *runfile.Case) bool { return words.HasTag(c.Tags, runfile.PlaceholderTag) }

// onlyPlaceholders reports whether every case that wants a call is one that `init` made of a description.
func (g *gate) onlyPlaceholders() bool {
	isReal := func(c *runfile.Case) bool { return !c.NoCall && !isPlaceholder(c) }
	return slices.ContainsFunc(g.Cases, isPlaceholder) && !slices.ContainsFunc(g.Cases, isReal)
}

func (g *gate) placeholders() []string {
	count := 0
	for _, c := range g.Cases {
		if isPlaceholder(c) {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []string{"the descriptions behind " + phrase.Count(count, "placeholder case") +
		", whose prompts only repeat them"}
}

func (g *gate) unshownTools() []string {
	trials := 0
	tools := map[string]bool{}
	for _, a := range g.run.arms {
		trials += a.unshown
		maps.Copy(tools, a.unshownTools)
	}
	if trials == 0 {
		return nil
	}
	return []string{fmt.Sprintf("a forbidden or tempting tool that the search never offered (%s), in %s",
		phrase.Some(slices.Sorted(maps.Keys(tools)), 3), phrase.Count(trials, "passing trial"))}
}

// worseArms words the designs and models that lost to another of the run. No gate holds them to that.
func (g *gate) worseArms() []string {
	losers := map[string][]string{}
	for _, c := range g.Comparisons {
		if c.Effect != nil && c.Effect.Result == Worse || c.Decision == Worse {
			name := strings.TrimPrefix(c.New.String(), c.Base.Model+" / ")
			losers[c.Base.String()] = append(losers[c.Base.String()], name)
		}
	}
	var worse []string
	for _, base := range slices.Sorted(maps.Keys(losers)) {
		worse = append(worse, fmt.Sprintf("worse than %s: %s", base, strings.Join(losers[base], ", ")))
	}
	return worse
}
