package compare

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// sides is two arms to compare. twin gives the base side's case for one of the new side's, or nil.
type sides struct {
	Base, New *tally.Series
	twin      func(*runfile.Case) *runfile.Case
}

// within is two arms of one run, where a case is its own twin.
func within(base, other *tally.Series) sides {
	return sides{base, other, func(c *runfile.Case) *runfile.Case { return c }}
}

// Pair is one case at one count, on both sides.
type Pair struct {
	Case      *runfile.Case
	ToolCount int
	Base, New *tally.Stratum
}

// Written returns the pair's verdicts as written.
func (p Pair) Written() stats.Pair {
	return stats.Pair{Base: p.Base.Verdicts(), New: p.New.Verdicts()}
}

// pairs returns the cases that have verdicts on both sides at the same count.
func (both sides) pairs() []Pair {
	var found []Pair
	cells := both.New.Cells()
	for _, c := range both.New.Run.Cases {
		for _, now := range cells {
			before := both.Base.TwinOf(now).StratumOf(both.twin(c))
			after := now.Strata[c]
			if before.HasVerdict() && after.HasVerdict() {
				found = append(found, Pair{c, now.ToolCount, before, after})
			}
		}
	}
	return found
}

// Unpaired returns the cases of a gate that have a verdict today, and none on the base side. That is left empty.
func (c *Test) Unpaired(twins Twins) []Pair {
	var found []Pair
	cells := c.New.Cells()
	for _, each := range c.New.Run.Cases {
		for _, now := range cells {
			before := c.Base.TwinOf(now).StratumOf(twins[each])
			if after := now.Strata[each]; after.HasVerdict() && before == nil && !twins.Accepts(each) {
				found = append(found, Pair{each, now.ToolCount, new(tally.Stratum), after})
			}
		}
	}
	return found
}

// differences is what sets the requests of two arms apart, whatever the case.
type differences struct {
	// tools holds the names that only one side has, or that the two define otherwise. redefined is set for the latter.
	tools     map[string]bool
	redefined bool
	// model is set where the model or its settings differ.
	model bool
}

func (both sides) differences() differences {
	then := both.Base.Offers()
	now := both.New.Offers()
	found := differences{tools: map[string]bool{}}
	for name, definitions := range then {
		found.tools[name] = now[name] != definitions
		found.redefined = found.redefined || found.tools[name] && now[name] != 0
	}
	for name, definitions := range now {
		found.tools[name] = then[name] != definitions
	}
	found.model = both.Base.Run.SettingsOf(both.Base.Model) != both.New.Run.SettingsOf(both.New.Model)
	return found
}

// SameRequest reports whether a run made the very requests of its baseline, as far as their files show.
func (c *Test) SameRequest(p Pair) bool {
	twin := c.twin(p.Case)
	sameText := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	switch {
	case c.differs.model, c.Base.Searches != c.New.Searches, twin == nil:
		return false
	case systemOf(twin, c.Base.Variant) != systemOf(p.Case, c.New.Variant), !twin.Sent.Same(p.Case.Sent):
		return false
	case !slices.EqualFunc(twin.History, p.Case.History, sameText), twin.SendsOtherSettings(p.Case):
		return false
	case c.New.Searches && !c.differs.redefined:
		return true // what a search shows depends on the model's own queries
	}
	return p.New.SameLists(p.Base)
}

func systemOf(c *runfile.Case, variant string) string {
	if system, changed := c.SystemByVariant[variant]; changed {
		return system
	}
	return c.System
}

// touches reports whether the sides differ in a tool that a case wanted or called in failing, or in the case itself.
func (c *Test) touches(p Pair) bool {
	if twin := c.twin(p.Case); twin != nil && (twin.Hash != p.Case.Hash || twin.SendsOtherSettings(p.Case)) {
		return true
	}
	differs := func(name string) bool { return c.differs.tools[name] }
	return slices.ContainsFunc(c.New.Run.ToolsOf(p.Case, p.New), differs)
}

// withheld reports whether a program no longer offers a tool with which the base side passed. Where it runs its own
// loop, its later tools depend on the model's replies, and so on chance.
func (c *Test) withheld(p Pair) bool {
	written := p.Written()
	return p.New.Reason().Kind == string(runfile.NotOffered) && !c.New.Run.Header.RunsTools() &&
		written.Base.Passes > 0 && written.New.Passes == 0
}
